/** The commands that delete rows, take writes back and clean the work folder. */
@NullMarked
package io.saltload.write.upkeep;

import org.jspecify.annotations.NullMarked;
