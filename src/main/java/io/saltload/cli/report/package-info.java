/** Internal. Results as text, JSON and HTML. */
@NullMarked
package io.saltload.cli.report;

import org.jspecify.annotations.NullMarked;
