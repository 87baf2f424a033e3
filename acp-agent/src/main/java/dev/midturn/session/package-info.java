/**
 * A conversation at work: its turns, its events and its commands. Every front is a translation onto
 * {@link dev.midturn.session.Session}; the agent's loop is {@code TurnLoop}.
 *
 * <p>Concurrency: each session has one lock, in its {@code Sequencer}. Every change to the session
 * and the events that report it happen under that lock, so all listeners see one order, and it is
 * the order in the store. The lock is never held while waiting for a model, a tool or a user. Turns
 * run one after another on a thread of their own, as plain blocking code; other threads reach them
 * only through the store and a {@code StopSwitch}.
 */
@NullMarked
package dev.midturn.session;

import org.jspecify.annotations.NullMarked;
