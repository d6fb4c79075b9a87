/** How rows travel from mappers to reducers. */
@NullMarked
package io.saltload.hfile.shuffle;

import org.jspecify.annotations.NullMarked;
