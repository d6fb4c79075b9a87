/** Writes HFiles a row at a time, and probes them with HBase's own reader. */
@NullMarked
package io.saltload.job.hfile;

import org.jspecify.annotations.NullMarked;
