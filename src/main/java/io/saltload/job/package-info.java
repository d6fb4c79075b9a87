/** Runs jobs and reaches tables. Every use of HBase's private API is here. */
@NullMarked
package io.saltload.job;

import org.jspecify.annotations.NullMarked;
