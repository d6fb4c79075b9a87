/** Stands in for HBase, MapReduce and HDFS in memory, and can fail before or after any change. */
@NullMarked
package io.saltload.testing.memory;

import org.jspecify.annotations.NullMarked;
