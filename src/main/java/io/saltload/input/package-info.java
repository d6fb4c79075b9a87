/** Inputs to records. */
@NullMarked
package io.saltload.input;

import org.jspecify.annotations.NullMarked;
