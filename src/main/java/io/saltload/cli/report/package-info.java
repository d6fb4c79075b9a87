/** Shows results and progress as text, JSON, HTML and metrics. */
@NullMarked
package io.saltload.cli.report;

import org.jspecify.annotations.NullMarked;
