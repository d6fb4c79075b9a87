/** Shows that a write's cells are in the table and its scope is clear. */
@NullMarked
package io.saltload.proof;

import org.jspecify.annotations.NullMarked;
