/** What is found out before anything changes. */
@NullMarked
package io.saltload.load.plan;

import org.jspecify.annotations.NullMarked;
