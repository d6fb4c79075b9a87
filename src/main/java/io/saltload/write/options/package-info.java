/** What the user asked for. */
@NullMarked
package io.saltload.write.options;

import org.jspecify.annotations.NullMarked;
