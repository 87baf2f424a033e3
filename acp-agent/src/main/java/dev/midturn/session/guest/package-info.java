/**
 * Guests: clients of a session that another process owns (J1 to J5).
 *
 * <p>Everything goes through the store. A {@link dev.midturn.session.guest.Guest} changes the queue
 * itself, and copies the journal. For the rest it writes a request, which the owner's {@link
 * dev.midturn.session.guest.GuestLink} carries out. The link also saves each event at once, and
 * writes letters that say how far the guest may read, with the live events and the fates of prompts
 * in their places.
 */
@NullMarked
package dev.midturn.session.guest;

import org.jspecify.annotations.NullMarked;
