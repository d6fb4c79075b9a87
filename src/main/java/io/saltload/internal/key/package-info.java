/** Makes and reads row keys: their salt, time and id. */
@NullMarked
package io.saltload.internal.key;

import org.jspecify.annotations.NullMarked;
