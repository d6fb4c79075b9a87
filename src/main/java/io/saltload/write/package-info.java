/** The one protocol by which every kind of write changes a table. */
@NullMarked
package io.saltload.write;

import org.jspecify.annotations.NullMarked;
