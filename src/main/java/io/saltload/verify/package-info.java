/** Internal. The jobs that read a table back: to count it, prove a load, or clear a window. */
@NullMarked
package io.saltload.verify;

import org.jspecify.annotations.NullMarked;
