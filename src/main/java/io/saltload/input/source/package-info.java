/** Declares what each kind of input supplies: its head, and a reader of any slice of it. */
@NullMarked
package io.saltload.input.source;

import org.jspecify.annotations.NullMarked;
