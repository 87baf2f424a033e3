/**
 * Version 2 of the Agent Client Protocol, a Preview that may still change. Records that are the
 * same as in version 1 are in {@code acp} and {@code content}.
 */
@NullMarked
package dev.midturn.protocol.v2;

import org.jspecify.annotations.NullMarked;
