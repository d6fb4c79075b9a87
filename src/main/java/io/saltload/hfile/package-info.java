/** The job that writes HFiles. */
@NullMarked
package io.saltload.hfile;

import org.jspecify.annotations.NullMarked;
