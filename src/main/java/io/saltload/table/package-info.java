/**
 * Salted tables: creating them, and putting, getting, scanning and paging their rows. Part of the
 * public library; start at {@link io.saltload.table.SaltedTable}.
 */
@NullMarked
package io.saltload.table;

import org.jspecify.annotations.NullMarked;
