/** Reads delimited text, JSON and log lines as records. */
@NullMarked
package io.saltload.input.text;

import org.jspecify.annotations.NullMarked;
