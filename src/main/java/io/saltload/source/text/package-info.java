/** Delimited text and JSON Lines. */
@NullMarked
package io.saltload.source.text;

import org.jspecify.annotations.NullMarked;
