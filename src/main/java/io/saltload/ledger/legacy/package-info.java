/** Reads what earlier releases stored, and gives it today's form. */
@NullMarked
package io.saltload.ledger.legacy;

import org.jspecify.annotations.NullMarked;
