/** The contestants that run on Spark. */
@NullMarked
package io.saltload.bench.spark;

import org.jspecify.annotations.NullMarked;
