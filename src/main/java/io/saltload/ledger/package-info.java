/** The stored record of each write, and the rules of their order. */
@NullMarked
package io.saltload.ledger;

import org.jspecify.annotations.NullMarked;
