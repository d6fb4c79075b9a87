/** Jobs that scan a table through its region servers, and may change the rows that they meet. */
@NullMarked
package io.saltload.proof.scan;

import org.jspecify.annotations.NullMarked;
