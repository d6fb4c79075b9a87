/** Deletes: writes that only clear. */
@NullMarked
package io.saltload.write.delete;

import org.jspecify.annotations.NullMarked;
