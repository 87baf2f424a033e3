/**
 * All that happens in a session, numbered and stored, and the ways to read it.
 *
 * <p>Events are added under the session's lock, and read outside it. Each {@link
 * dev.midturn.journal.Cursor} is handed new events up to a small bound; past that it is only a
 * position, and reads the store when its reader comes back. So a reader can hold up nobody, and
 * costs no more memory for being slow.
 *
 * <p>Messages are synced to disk with the change that they report. Other events wait in the live
 * tail, and ride on the next commit. Only a reader that may outlive this process has them saved
 * first, without a sync, so that no kill takes back what it has shown.
 */
@NullMarked
package dev.midturn.journal;

import org.jspecify.annotations.NullMarked;
