/** Delimited text and JSON Lines. */
@NullMarked
package io.saltload.input.text;

import org.jspecify.annotations.NullMarked;
