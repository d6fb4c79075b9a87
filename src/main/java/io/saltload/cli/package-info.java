/** Runs the command line: reads options and job files, prints results and exits. */
@NullMarked
package io.saltload.cli;

import org.jspecify.annotations.NullMarked;
