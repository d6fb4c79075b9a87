/** Says what a load needs of a DataFrame, and knows nothing of Spark. */
@NullMarked
package io.saltload.input.frame;

import org.jspecify.annotations.NullMarked;
