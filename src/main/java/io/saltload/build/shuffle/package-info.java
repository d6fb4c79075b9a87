/** Carries rows from mappers to reducers. */
@NullMarked
package io.saltload.build.shuffle;

import org.jspecify.annotations.NullMarked;
