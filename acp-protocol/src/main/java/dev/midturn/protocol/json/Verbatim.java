package dev.midturn.protocol.json;

/** A value that is JSON text already, and is written as it stands. It is not checked. */
public record Verbatim(String json) {}
