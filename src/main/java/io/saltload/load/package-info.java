/**
 * Internal. The operations behind the commands: plan, ledger, commit, the steps in order, backfill.
 */
@NullMarked
package io.saltload.load;

import org.jspecify.annotations.NullMarked;
