/** Inputs to records. */
@NullMarked
package io.saltload.source;

import org.jspecify.annotations.NullMarked;
