/**
 * Finds what kind each of a load's inputs is, samples their records, and keeps the rejected ones.
 */
@NullMarked
package io.saltload.input;

import org.jspecify.annotations.NullMarked;
