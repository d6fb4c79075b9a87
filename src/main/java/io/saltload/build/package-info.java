/** The job that writes HFiles. */
@NullMarked
package io.saltload.build;

import org.jspecify.annotations.NullMarked;
