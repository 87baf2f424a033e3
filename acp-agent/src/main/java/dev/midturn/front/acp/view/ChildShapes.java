package dev.midturn.front.acp.view;

import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.history.Spending;
import dev.midturn.protocol.acp.ChildUpdate;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.v2.UpdateV2;
import dev.midturn.protocol.v2.UpdateV2.Activity;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Outcome;

/** A child's status as both versions of ACP word it. */
public final class ChildShapes {
  public static final ChildUpdate.Capabilities CANCELLABLE =
      new ChildUpdate.Capabilities(new Empty());

  private ChildShapes() {}

  public static ChildUpdate.State state(ChildStatus status) {
    Outcome outcome = status.outcome();
    if (outcome == null) {
      return new ChildUpdate.State(
          status.asking() ? Activity.REQUIRES_ACTION : Activity.RUNNING, null, null);
    }
    UpdateV2.State ending = MidturnShapes.idleAfter(outcome);
    return new ChildUpdate.State(ending.state(), ending.stopReason(), ending.error());
  }

  public static ChildUpdate.Meta meta(ChildStatus status) {
    Spending used = status.spending();
    return new ChildUpdate.Meta(
        new ChildUpdate.Progress(status.activity(), used.usage().totalTokens(), used.cost()));
  }
}
