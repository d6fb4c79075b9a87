/** Lists input files, tells what they are, and unpacks them. */
@NullMarked
package io.saltload.input.files;

import org.jspecify.annotations.NullMarked;
