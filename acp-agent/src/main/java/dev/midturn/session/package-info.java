/**
 * A conversation at work, as programs and fronts use it. Every front is a translation onto {@link
 * dev.midturn.session.Session}; the agent's loop is {@link dev.midturn.session.turn.TurnLoop}.
 *
 * <p>Each session has one lock. Every change, and the events that report it, are added to the
 * journal under that lock, so there is one order. The lock is never held while waiting for a model,
 * a tool, a user or a client. Turns run one after another on a thread of their own, as plain
 * blocking code; other threads reach them only through the store and a {@code StopSwitch}.
 */
@NullMarked
package dev.midturn.session;

import org.jspecify.annotations.NullMarked;
