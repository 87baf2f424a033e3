/**
 * The input rules, as transactions on a {@link dev.midturn.inbox.Store}.
 *
 * <p>The store is the only truth about input: nothing here keeps a copy of the queue. That is why
 * any process can use an {@link dev.midturn.inbox.Inbox}, and why a crash has no in-between state.
 * Only a session's owner has its {@link dev.midturn.inbox.Delivery}. Comments cite the rules of
 * docs/input-rules.md by number.
 */
@NullMarked
package dev.midturn.inbox;

import org.jspecify.annotations.NullMarked;
