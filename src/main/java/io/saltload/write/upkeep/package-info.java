/** The commands that look after writes that have run: status, verify and clean. */
@NullMarked
package io.saltload.write.upkeep;

import org.jspecify.annotations.NullMarked;
