/** The ways of writing a time. */
@NullMarked
package io.saltload.source.time;

import org.jspecify.annotations.NullMarked;
