/**
 * Tables that earlier commits wrote, and the tests that today's command line opens them whole.
 * {@code .ci/fixtures} writes them anew.
 */
package io.saltload.stored;
