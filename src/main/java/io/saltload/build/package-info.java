/** Internal. The job that turns records into HFiles. */
@NullMarked
package io.saltload.build;

import org.jspecify.annotations.NullMarked;
