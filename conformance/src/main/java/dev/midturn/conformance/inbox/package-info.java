/**
 * A session's inbox as each ACP dialect reaches it. The class hierarchy says what a dialect can do:
 * all steer, some give receipts, and some of those have a whole queue.
 */
@NullMarked
package dev.midturn.conformance.inbox;

import org.jspecify.annotations.NullMarked;
