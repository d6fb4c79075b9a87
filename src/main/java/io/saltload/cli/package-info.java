/** Internal. The command line: options, job files, output and exit codes. */
@NullMarked
package io.saltload.cli;

import org.jspecify.annotations.NullMarked;
