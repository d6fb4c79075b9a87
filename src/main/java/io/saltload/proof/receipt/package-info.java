/** The files that outlive a write, on which its proof and its undo rely. */
@NullMarked
package io.saltload.proof.receipt;

import org.jspecify.annotations.NullMarked;
