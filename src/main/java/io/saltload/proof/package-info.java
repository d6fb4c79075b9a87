/** Digests, receipts, and the jobs that compare them with a table. */
@NullMarked
package io.saltload.proof;

import org.jspecify.annotations.NullMarked;
