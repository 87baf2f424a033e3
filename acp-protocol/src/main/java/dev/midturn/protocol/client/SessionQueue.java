package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.Revised.Result;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Item;
import dev.midturn.protocol.dialect.MidturnInput.Mode;
import dev.midturn.protocol.dialect.MidturnInput.Timing;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What waits in one session of a midturn agent. An edit names the {@link Item} as it was listed, so
 * it never overwrites what the user has not seen. The future of a change never fails.
 */
public final class SessionQueue {
  private final MidturnInput agent;
  private final SessionId session;
  private final Duration timeout;

  SessionQueue(MidturnInput agent, SessionId session, Duration timeout) {
    this.agent = agent;
    this.session = session;
    this.timeout = timeout;
  }

  /** Steers and follow-ups together, parked ones included, in the order of the queue. */
  public CompletableFuture<List<Item>> list() {
    return agent
        .list(new SessionRef(session))
        .thenApply(queue -> inOrder(queue.steering(), queue.followUp()));
  }

  /** As {@link #list}, from a notification. */
  public static List<Item> items(MidturnInput.QueueUpdate update) {
    return inOrder(update.steering(), update.followUp());
  }

  public CompletableFuture<Revised> rewrite(Item item, List<ContentBlock> content) {
    return edit(item, content, null, null, null);
  }

  public CompletableFuture<Revised> setMode(Item item, Mode mode) {
    return edit(item, null, mode, null, null);
  }

  public CompletableFuture<Revised> setTiming(Item item, Timing timing) {
    return edit(item, null, null, timing, null);
  }

  /** Makes it a steer with this timing, in one change. */
  public CompletableFuture<Revised> makeSteer(Item item, Timing timing) {
    return edit(item, null, Mode.STEER, timing, null);
  }

  public CompletableFuture<Revised> moveBefore(Item item, Item other) {
    return edit(item, null, null, null, other.inputId());
  }

  /**
   * Once this is {@link Result#DONE}, the model will not see it, and its text is the user's again.
   */
  public CompletableFuture<Revised> drop(Item item) {
    return revised(agent.drop(new MidturnInput.InputRef(session, item.inputId())));
  }

  private CompletableFuture<Revised> edit(
      Item item,
      @Nullable List<ContentBlock> content,
      @Nullable Mode mode,
      @Nullable Timing timing,
      @Nullable InputId before) {
    return revised(
        agent.edit(
            new MidturnInput.Edit(
                session, item.inputId(), item.revision(), content, mode, timing, before)));
  }

  private CompletableFuture<Revised> revised(CompletableFuture<MidturnInput.Receipt> request) {
    return request
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .thenApply(receipt -> new Revised(Result.DONE, ""))
        .exceptionally(
            thrown -> {
              Throwable failure = RpcException.unwrap(thrown);
              return new Revised(resultOf(failure), Failures.describe(failure));
            });
  }

  private static Result resultOf(Throwable failure) {
    if (!(failure instanceof RpcException error && Failures.isVerdict(error))) {
      return Result.UNCERTAIN;
    }
    return switch (requireNonNullElse(error.reason(), "")) {
      case "already_consumed", "already_started" -> Result.TOO_LATE;
      case "input_conflict", "unknown_input" -> Result.STALE;
      default -> Result.REJECTED;
    };
  }

  private static List<Item> inOrder(List<Item> steers, List<Item> followUps) {
    return Stream.concat(steers.stream(), followUps.stream())
        .sorted(Comparator.comparingInt(Item::place))
        .toList();
  }
}
