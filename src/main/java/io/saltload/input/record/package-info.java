/** Says what an input and a record are, and how the user asked for them to be read. */
@NullMarked
package io.saltload.input.record;

import org.jspecify.annotations.NullMarked;
