package dev.midturn.port;

import dev.midturn.port.Checkpoints.Gaps;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Sees an empty workspace that never changes. */
final class NoCheckpoints implements Checkpoints, Checkpoints.Keeper {
  @Override
  public Checkpoints open(SessionId session, Path workspace, List<Path> additionalRoots) {
    return this;
  }

  @Override
  public void forget(SessionId session) {}

  @Override
  public void prepare(AbortSignal abort) {}

  @Override
  public boolean isLarge() {
    return false;
  }

  @Override
  public Gaps begin(String id, Cause cause, List<Path> files, AbortSignal abort) {
    return Gaps.NONE;
  }

  @Override
  public void heartbeat() {}

  @Override
  public void end(Instant stopped) {}

  @Override
  public Preview preview(List<Changes> changes) {
    return new Preview(List.of(), List.of());
  }

  @Override
  public Plan plan(List<Changes> changes, boolean editsOnly) {
    return new Plan(new Recorded(""), null);
  }

  @Override
  public Reversal carryOut(Recorded plan) {
    return Reversal.NOTHING;
  }
}
