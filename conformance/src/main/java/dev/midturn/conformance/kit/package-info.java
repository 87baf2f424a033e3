/**
 * Runs the input scenarios against any ACP agent, and reports by rule. A scenario runs once in each
 * advertised dialect that can express it, in a fresh process and fresh folders.
 */
@NullMarked
package dev.midturn.conformance.kit;

import org.jspecify.annotations.NullMarked;
