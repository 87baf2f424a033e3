package dev.midturn.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Dialect;
import dev.midturn.protocol.client.Steer;
import dev.midturn.protocol.client.Steered;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The session at the other end: what is sent to it, and whether its turn runs. */
final class Conversation {
  private static final Duration SLOW_ANSWER = Duration.ofMillis(500);

  private final AgentClient client;
  private final Executor loop;
  private final Transcript transcript;
  private final Draft draft;

  /** Null until the agent has opened it. */
  private @Nullable SessionId id;

  private List<Pending> queue = List.of();

  /** Whether the agent reports an open turn, which another client may have started. */
  private boolean turnOpen;

  private boolean prompted;
  private boolean compacting;
  private boolean stopping;
  private long startedAt;

  /** How many requests are out on whose answer the meaning of the next key depends. */
  private int awaited;

  private long awaitedSince;

  /** A steer of unknown fate. Sending its text again retries it, and so cannot add it twice. */
  private @Nullable Steer uncertain;

  /** Why the text in the editor was not sent. */
  private String problem = "";

  private long problemAt;

  Conversation(AgentClient client, Executor loop, Transcript transcript, Draft draft) {
    this.client = client;
    this.loop = loop;
    this.transcript = transcript;
    this.draft = draft;
  }

  void opened(SessionId session) {
    change(() -> id = session);
    if (!isRunning()) {
      transcript.endTurn();
    }
    refreshQueue();
  }

  boolean isOpen() {
    return id != null;
  }

  SessionId session() {
    return requireNonNull(id);
  }

  boolean isRunning() {
    return isOpen() && (prompted || turnOpen);
  }

  boolean isStopping() {
    return stopping;
  }

  /** What the status line calls it while a turn runs. */
  String activity() {
    if (awaited > 0 && System.nanoTime() - awaitedSince > SLOW_ANSWER.toNanos()) {
      return "Waiting for the agent"; // And so do the keys, which would otherwise seem lost.
    }
    return stopping ? "Stopping" : compacting ? "Compacting" : "Working";
  }

  /** Whether keys should wait, because the agent is about to say what becomes of the last one. */
  boolean isUndecided() {
    return !isOpen() || awaited > 0 || stopping;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  List<Pending> queue() {
    return queue;
  }

  String problem() {
    return problem;
  }

  boolean wasRefusedAfter(long nanos) {
    return !problem.isEmpty() && problemAt - nanos > 0;
  }

  void forgetProblem() {
    problem = "";
  }

  boolean canSteer() {
    return !compacting && client.dialect().isPresent();
  }

  boolean canFollowUp() {
    return !compacting && client.dialect().filter(Dialect::hasFollowUps).isPresent();
  }

  boolean canTakeBack() {
    return client.serves("input/clear");
  }

  boolean canGoOnWithQueue() {
    return client.serves("session/interrupt");
  }

  /**
   * Sends the draft: as a prompt, or into the running turn. {@code command} is the one it calls, or
   * empty.
   */
  void send(String command, boolean followUp) {
    String text = draft.text();
    problem = "";
    if (uncertain != null && uncertain.text().equals(text)) {
      submit(uncertain);
    } else if (!isRunning()) {
      startTurn(text, command.equals("compact"));
    } else if (!command.isEmpty() && !followUp) {
      prompt(text, () -> {}); // The agent answers at once, or says that it must be idle (D10).
    } else if (compacting) {
      refused("Not sent: the conversation is being compacted.");
    } else {
      submit(followUp ? Steer.followUp(session(), text) : Steer.of(session(), text));
    }
  }

  /** Stops the current step and, where the agent can, goes on with what is queued (S3). */
  void interrupt(Runnable stepStopped) {
    if (!canGoOnWithQueue()) {
      cancel(stepStopped);
      return;
    }
    await(
        client
            .extension(MidturnInput.class)
            .interrupt(new MidturnInput.Interrupt(session(), true, null)),
        result -> {
          stepStopped.run();
          stopping = !result.continued() && isRunning();
          if (result.continued()) {
            transcript.notice(Style.FAINT, "Interrupted. Sending what is queued.");
          }
        });
  }

  void cancel(Runnable stepStopped) {
    client.agent().cancel(new SessionRef(session()));
    stopping = true;
    stepStopped.run();
  }

  /** Moves the queued text into the editor. Only what the agent has given up comes back. */
  void takeBack() {
    await(
        client.extension(MidturnInput.class).clear(new SessionRef(session())),
        removed -> {
          List<Pending> returned = Pending.of(removed.steering(), removed.followUp());
          if (!returned.isEmpty()) {
            draft.prepend(returned.stream().map(Pending::text).collect(joining("\n")));
          }
        });
  }

  void queueChanged(MidturnInput.QueueUpdate update) {
    queue = Pending.of(update.steering(), update.followUp());
    change(() -> turnOpen = update.turnId() != null);
  }

  /** zcoder's queue does not report changes, so it is asked whenever there may have been one. */
  void refreshQueue() {
    if (isOpen() && client.dialect().equals(Optional.of(Dialect.ZCODER))) {
      client
          .extension(ZcoderInput.class)
          .input(new ZcoderInput.Request(session(), "list", null, null, null, null))
          .thenAcceptAsync(listing -> queue = Pending.of(listing), loop);
    }
  }

  private void startTurn(String text, boolean compacts) {
    change(() -> prompted = true);
    compacting = compacts;
    prompt(text, () -> change(() -> prompted = false));
  }

  /** ACP does not acknowledge a prompt, so the editor clears at once and a refusal refills it. */
  private void prompt(String text, Runnable answered) {
    draft.clear();
    transcript.user(text, null);
    client
        .agent()
        .prompt(Prompt.Request.of(session(), text))
        .whenCompleteAsync(
            (response, failure) -> {
              answered.run();
              refreshQueue();
              if (failure == null) {
                tell(response.stopReason());
              } else if (failure instanceof RpcException error
                  && (error.code() != RpcException.INTERNAL_ERROR || error.reason() != null)) {
                draft.prepend(text);
                refused("Not sent: " + error.getMessage());
              } else {
                transcript.notice(Style.BAD, describe(failure));
                rejoin();
              }
            },
            loop);
  }

  /** A prompt also fails when a relay's socket drops, and then its turn may well go on. */
  private void rejoin() {
    if (turnOpen) {
      client
          .extension(MidturnInput.class)
          .list(new SessionRef(session()))
          .whenCompleteAsync(
              (now, failure) -> {
                if (failure == null) {
                  queue = Pending.of(now.steering(), now.followUp());
                }
                change(() -> turnOpen = failure == null && now.turnId() != null);
              },
              loop);
    }
  }

  /** The agent itself says which budget or limit was reached. */
  private void tell(Prompt.StopReason reason) {
    if (reason == Prompt.StopReason.CANCELLED) {
      transcript.notice(Style.FAINT, "Stopped.");
    } else if (reason == Prompt.StopReason.REFUSAL) {
      transcript.notice(Style.WARNING, "The model refused to go on.");
    }
  }

  private void submit(Steer steer) {
    uncertain = null;
    await(
        client.steer(steer),
        result -> {
          refreshQueue();
          if (result instanceof Steered.Accepted accepted
              && accepted.state() != MidturnInput.State.DISCARDED) {
            draft.clear();
          } else if (result instanceof Steered.Uncertain unknown) {
            uncertain = unknown.retry();
            refused(
                "Not confirmed: "
                    + unknown.message()
                    + ". Enter asks again, and cannot add it twice.");
          } else if (result instanceof Steered.Refused refused) {
            refused(
                "Not sent: "
                    + refused.message()
                    + (refused.reason() == Steered.Reason.NO_TURN
                        ? ". Enter starts a new one."
                        : ""));
          } else {
            refused("Not delivered: it was discarded from the queue.");
          }
        });
  }

  private void refused(String why) {
    problem = why;
    problemAt = System.nanoTime();
  }

  private <T> void await(CompletableFuture<T> request, Consumer<T> answered) {
    awaited++;
    awaitedSince = System.nanoTime();
    request.whenCompleteAsync(
        (answer, failure) -> {
          awaited--;
          if (failure == null) {
            answered.accept(answer);
          } else if (!(failure instanceof RpcException error
              && "turn_closed".equals(error.reason()))) {
            transcript.notice(Style.BAD, describe(failure));
          }
        },
        loop);
  }

  /** Makes a change that may start or end the running turn. */
  private void change(Runnable change) {
    boolean was = isRunning();
    change.run();
    if (!was && isRunning()) {
      startedAt = System.nanoTime();
    } else if (was && !isRunning()) {
      stopping = false;
      compacting = false;
      transcript.endTurn();
    }
  }

  static String describe(Throwable thrown) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    return requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
