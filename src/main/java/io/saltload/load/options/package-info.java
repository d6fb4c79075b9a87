/** What the user asked for. */
@NullMarked
package io.saltload.load.options;

import org.jspecify.annotations.NullMarked;
