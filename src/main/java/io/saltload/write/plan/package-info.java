/** What is found out before anything changes. */
@NullMarked
package io.saltload.write.plan;

import org.jspecify.annotations.NullMarked;
