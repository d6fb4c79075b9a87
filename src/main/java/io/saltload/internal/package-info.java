/** Holds the plumbing that the library and the commands share. None of it is for a user's code. */
@NullMarked
package io.saltload.internal;

import org.jspecify.annotations.NullMarked;
