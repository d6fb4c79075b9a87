/** A table as the input of a load. */
@NullMarked
package io.saltload.source.hbase;

import org.jspecify.annotations.NullMarked;
