/**
 * Internal. The operations behind the commands: plan, ledger, commit, the steps in order, backfill.
 */
@NullMarked
package io.saltload.write;

import org.jspecify.annotations.NullMarked;
