/** All that a load finds out, and refuses, before anything changes. */
@NullMarked
package io.saltload.write.load.plan;

import org.jspecify.annotations.NullMarked;
