/** Running jobs, reaching the cluster, and every use of HBase's private API. */
@NullMarked
package io.saltload.job;

import org.jspecify.annotations.NullMarked;
