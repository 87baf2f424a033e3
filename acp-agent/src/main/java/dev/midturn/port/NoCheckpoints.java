package dev.midturn.port;

import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.List;

/** Sees an empty workspace that never changes. */
final class NoCheckpoints implements Checkpoints, Checkpoints.Keeper {
  @Override
  public Checkpoints open(SessionId session, Path workspace) {
    return this;
  }

  @Override
  public void forget(SessionId session) {}

  @Override
  public String snapshot(AbortSignal abort) {
    return "";
  }

  @Override
  public Reversal reverse(List<Span> spans) {
    return new Reversal(List.of(), List.of(), List.of(), new Span("", ""));
  }
}
