/**
 * Tells the records of a file that earlier loads have taken from those that are new, changed or
 * gone.
 */
@NullMarked
package io.saltload.build.changes;

import org.jspecify.annotations.NullMarked;
