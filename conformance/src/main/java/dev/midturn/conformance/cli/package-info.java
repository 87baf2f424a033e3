/** The command line of {@code bin/midturn-conformance}. */
@NullMarked
package dev.midturn.conformance.cli;

import org.jspecify.annotations.NullMarked;
