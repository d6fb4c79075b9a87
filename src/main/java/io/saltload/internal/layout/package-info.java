/** Describes how a table is laid out: its keys, cells, types and regions. */
@NullMarked
package io.saltload.internal.layout;

import org.jspecify.annotations.NullMarked;
