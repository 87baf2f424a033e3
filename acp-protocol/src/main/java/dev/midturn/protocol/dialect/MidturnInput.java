package dev.midturn.protocol.dialect;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.WriteNull;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** midturn's own extension: everything that the queue can do. */
public interface MidturnInput {
  @JsonRequest("_midturn/input/submit")
  CompletableFuture<Receipt> submit(Submit request);

  @JsonRequest("_midturn/input/status")
  CompletableFuture<Receipt> status(InputRef request);

  @JsonRequest("_midturn/input/drop")
  CompletableFuture<Receipt> drop(InputRef request);

  @JsonRequest("_midturn/input/list")
  CompletableFuture<Queue> list(SessionRef request);

  /** Discards all pending input and answers with what was removed. */
  @JsonRequest("_midturn/input/clear")
  CompletableFuture<Queue> clear(SessionRef request);

  /** Stops the current step and, if asked to, goes on with what is queued. */
  @JsonRequest("_midturn/session/interrupt")
  CompletableFuture<Interrupted> interrupt(Interrupt request);

  /** What the agent calls on a client whose capabilities ask for it. */
  interface Listener {
    @JsonNotification("_midturn/queue_update")
    void queueUpdate(QueueUpdate notification);
  }

  record Submit(
      SessionId sessionId,
      List<ContentBlock> prompt,
      @Nullable Mode mode,
      @Nullable InputId inputId,
      @Nullable TurnId turnId) {}

  record InputRef(SessionId sessionId, InputId inputId) {}

  enum Mode {
    STEER,
    FOLLOW_UP
  }

  enum State {
    ACCEPTED,
    CONSUMED,
    DISCARDED
  }

  record Receipt(
      InputId inputId,
      TurnId turnId,
      Mode mode,
      State state,
      long ordinal,
      int revision,
      boolean parked,
      @Nullable String reason) {}

  record Item(InputId inputId, long ordinal, String text, boolean parked) {}

  record Queue(@WriteNull @Nullable TurnId turnId, List<Item> steering, List<Item> followUp) {}

  record QueueUpdate(
      SessionId sessionId,
      @WriteNull @Nullable TurnId turnId,
      List<Item> steering,
      List<Item> followUp) {}

  record Interrupt(SessionId sessionId, boolean continueQueued, @Nullable TurnId turnId) {}

  record Interrupted(boolean continued) {}
}
