package dev.midturn.protocol.rpc;

/** The object {@code {}}: a result or a capability with nothing more to say. */
public record Empty() {}
