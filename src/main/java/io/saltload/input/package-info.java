/** Internal. Turns files into records: formats, headers, times and rejects. */
@NullMarked
package io.saltload.input;

import org.jspecify.annotations.NullMarked;
