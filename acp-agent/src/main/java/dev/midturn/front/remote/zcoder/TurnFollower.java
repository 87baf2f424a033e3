package dev.midturn.front.remote.zcoder;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.Prompt.StopReason;
import dev.midturn.protocol.rpc.RpcException;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Shows the events of one turn to the editor, up to its end. */
final class TurnFollower {
  private final EventPoller poller;
  private final Updates updates;
  private final Questions questions;
  private final Executor inOrder;
  private final Set<String> replayed;

  /**
   * True while the earlier events of a joined turn are read, most of which the transcript has
   * shown.
   */
  private boolean catchingUp;

  /**
   * An event that is held back until the next one shows that it is neither stale nor the turn's own
   * failure.
   */
  private @Nullable ZcoderEvent held;

  private @Nullable String lastError;

  /** {@code replayed} is null for a turn that is followed from its start. */
  TurnFollower(
      EventPoller poller,
      Updates updates,
      Questions questions,
      Executor inOrder,
      @Nullable Set<String> replayed) {
    this.poller = poller;
    this.updates = updates;
    this.questions = questions;
    this.inOrder = inOrder;
    this.catchingUp = replayed != null;
    this.replayed = requireNonNullElse(replayed, Set.of());
  }

  Prompt.Response follow() {
    try {
      while (true) {
        ZcoderEvent event = poller.next(!catchingUp && held == null);
        if (event instanceof ZcoderEvent.Complete end) {
          return answer(end);
        } else if (!(event instanceof ZcoderEvent.Status || event instanceof ZcoderEvent.Other)) {
          inOrder.execute(() -> take(event));
        }
      }
    } finally {
      questions.settle();
      updates.failOpenRow();
    }
  }

  private void take(ZcoderEvent event) {
    if (held instanceof ZcoderEvent.Question
        && (event instanceof ZcoderEvent.ToolUse || event instanceof ZcoderEvent.Question)) {
      held = null;
    }
    if (event instanceof ZcoderEvent.None) {
      catchingUp = false;
      release();
    } else if (event instanceof ZcoderEvent.Question) {
      release();
      held = event;
    } else if (!isShown(event)) {
      lastError =
          event instanceof ZcoderEvent.Message it && it.role().equals("error")
              ? it.content()
              : null;
      if (!(held instanceof ZcoderEvent.Question)) {
        release();
      }
      if (lastError == null) {
        show(event);
      } else {
        held = event;
      }
    }
  }

  private boolean isShown(ZcoderEvent event) {
    String id =
        event instanceof ZcoderEvent.ToolUse tool
            ? tool.id().value()
            : event instanceof ZcoderEvent.Message message ? message.id() : null;
    return (id != null && poller.namesItsEvents()) ? replayed.contains(id) : catchingUp;
  }

  private void release() {
    if (held != null) {
      show(held);
      held = null;
    }
  }

  private void show(ZcoderEvent event) {
    if (event instanceof ZcoderEvent.Question question) {
      questions.ask(question, updates.rowFor(question));
    } else if (event instanceof ZcoderEvent.ToolUse tool) {
      questions.settle();
      updates.show(tool);
    } else if (event instanceof ZcoderEvent.Message message) {
      updates.show(message);
    }
  }

  private Prompt.Response answer(ZcoderEvent.Complete end) {
    if (end.exitCode() == ZcoderEvent.Complete.STOPPED) {
      return new Prompt.Response(StopReason.CANCELLED, null);
    }
    if (end.exitCode() != ZcoderEvent.Complete.OK && (lastError != null || end.reason() == null)) {
      throw RpcException.internalError(
          requireNonNullElse(lastError, "The turn failed on the server"));
    } else if (held instanceof ZcoderEvent.Message) {
      release();
    }
    return MidturnShapes.ending(requireNonNullElse(end.reason(), "completed"));
  }
}
