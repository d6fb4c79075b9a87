/**
 * Puts, gets, scans and pages the rows of a salted table. Start at {@link
 * io.saltload.table.SaltedTable}.
 */
@NullMarked
package io.saltload.table;

import org.jspecify.annotations.NullMarked;
