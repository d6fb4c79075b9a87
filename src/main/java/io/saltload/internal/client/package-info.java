/** Gets, scans and puts a table's rows through HBase's client, by the layout that it has now. */
@NullMarked
package io.saltload.internal.client;

import org.jspecify.annotations.NullMarked;
