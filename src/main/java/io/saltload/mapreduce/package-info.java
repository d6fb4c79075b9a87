/** Reads a salted table in your own MapReduce or Spark job. */
@NullMarked
package io.saltload.mapreduce;

import org.jspecify.annotations.NullMarked;
