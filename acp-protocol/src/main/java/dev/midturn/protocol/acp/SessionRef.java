package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;

/** The parameters of a method that needs nothing but its session. */
public record SessionRef(SessionId sessionId) {}
