/** Loads and replaces: writes whose cells are built from an input. */
@NullMarked
package io.saltload.write.load;

import org.jspecify.annotations.NullMarked;
