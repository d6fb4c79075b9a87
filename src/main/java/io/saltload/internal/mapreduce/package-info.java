/** Shares a query out as a job's splits, and reads them. */
@NullMarked
package io.saltload.internal.mapreduce;

import org.jspecify.annotations.NullMarked;
