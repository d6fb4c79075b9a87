/** Undos: writes that put saved cells back, and clear what their target added. */
@NullMarked
package io.saltload.write.undo;

import org.jspecify.annotations.NullMarked;
