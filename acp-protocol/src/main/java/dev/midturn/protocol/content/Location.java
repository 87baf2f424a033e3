package dev.midturn.protocol.content;

import org.jspecify.annotations.Nullable;

/** A file that a tool call touches, by absolute path, so that an editor can follow along. */
public record Location(String path, @Nullable Integer line) {}
