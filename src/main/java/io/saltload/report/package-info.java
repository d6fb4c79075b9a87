/** Internal. Results as text, JSON and HTML. */
@NullMarked
package io.saltload.report;

import org.jspecify.annotations.NullMarked;
