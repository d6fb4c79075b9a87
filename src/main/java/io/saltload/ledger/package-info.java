/** Internal. The stored records of a table's writes, their codecs, and their order. */
@NullMarked
package io.saltload.ledger;

import org.jspecify.annotations.NullMarked;
