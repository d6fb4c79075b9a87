/** The format saltload for Spark: a runner of the jobs, a source of records, and a reader. */
@NullMarked
package io.saltload.spark;

import org.jspecify.annotations.NullMarked;
