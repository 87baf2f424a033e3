package dev.midturn.history;

import dev.midturn.protocol.id.TurnId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a session's journal, at its place.
 *
 * @param seq the number of the last of the events that it stands for
 * @param parent the number of the event that it goes on from: the one before it, unless it starts a
 *     branch
 * @param kind what it can be looked up by without being read
 */
public record JournalRow<T>(
    long seq, long parent, Instant at, @Nullable TurnId turn, String kind, T entry) {}
