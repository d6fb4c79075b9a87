/** Internal. Plumbing that every other package but {@code key} may use. */
@NullMarked
package io.saltload.internal;

import org.jspecify.annotations.NullMarked;
