package dev.midturn.terminal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Dialect;
import dev.midturn.protocol.client.Steer;
import dev.midturn.protocol.client.Steered;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the user's text and stops to the agent, and keeps in the editor what it does not take. */
final class Conversation {
  private static final Duration SLOW_ANSWER = Duration.ofMillis(500);

  private final AgentClient client;
  private final Executor loop;
  private final Progress progress;
  private final Transcript transcript;
  private final Draft draft;
  private final Dialog dialog;

  /** How many requests are out on whose answer the meaning of the next key depends. */
  private int awaited;

  private long awaitedSince;

  /** A steer of unknown fate. Sending its text again retries it, and so cannot add it twice. */
  private @Nullable Steer uncertain;

  /** Why the text in the editor was not sent. */
  private String problem = "";

  private long problemAt;

  Conversation(
      AgentClient client,
      Executor loop,
      Progress progress,
      Transcript transcript,
      Draft draft,
      Dialog dialog) {
    this.client = client;
    this.loop = loop;
    this.progress = progress;
    this.transcript = transcript;
    this.draft = draft;
    this.dialog = dialog;
  }

  /** Whether keys should wait, because the agent is about to say what becomes of the last one. */
  boolean isUndecided() {
    return !progress.isOpen() || awaited > 0 || progress.isStopping();
  }

  /** Whether keys have waited for so long that they would seem lost. */
  boolean isSlow() {
    return awaited > 0 && System.nanoTime() - awaitedSince > SLOW_ANSWER.toNanos();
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
    return !progress.isCompacting() && client.dialect().isPresent();
  }

  boolean canFollowUp() {
    return canSteer() && client.dialect().filter(Dialect::hasFollowUps).isPresent();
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
    forgetProblem();
    if (uncertain != null && uncertain.text().equals(text)) {
      submit(uncertain);
    } else if (!progress.isRunning()) {
      progress.prompted(command.equals("compact"));
      prompt(text, progress::answered);
    } else if (!command.isEmpty() && !followUp) {
      prompt(text, () -> {}); // The agent answers at once, or says that it must be idle (D10).
    } else if (progress.isCompacting()) {
      refused("Not sent: the conversation is being compacted.");
    } else {
      submit(
          followUp ? Steer.followUp(progress.session(), text) : Steer.of(progress.session(), text));
    }
  }

  /** Stops the current step and, where the agent can, goes on with what is queued (S3). */
  void interrupt() {
    if (!canGoOnWithQueue()) {
      cancel();
      return;
    }
    Runnable withdrawQuestions = dialog.withdrawal();
    await(
        client
            .extension(MidturnInput.class)
            .interrupt(new MidturnInput.Interrupt(progress.session(), true, null)),
        result -> {
          withdrawQuestions.run();
          if (result.continued()) {
            transcript.notice(Style.FAINT, "Interrupted. Sending what is queued.");
          } else {
            progress.stopped();
          }
        });
  }

  void cancel() {
    client.agent().cancel(new SessionRef(progress.session()));
    progress.stopped();
    dialog.turnCancelled();
  }

  /** Moves the queued text into the editor. Only what the agent has given up comes back. */
  void takeBack() {
    await(
        client.extension(MidturnInput.class).clear(new SessionRef(progress.session())),
        removed -> {
          List<Pending> returned = Pending.of(removed.steering(), removed.followUp());
          if (!returned.isEmpty()) {
            draft.prepend(returned.stream().map(Pending::text).collect(joining("\n")));
          }
        });
  }

  /** ACP does not acknowledge a prompt, so the editor clears at once and a refusal refills it. */
  private void prompt(String text, Runnable answered) {
    draft.clear();
    transcript.user(text, null);
    client
        .agent()
        .prompt(Prompt.Request.of(progress.session(), text))
        .whenCompleteAsync(
            (response, failure) -> {
              answered.run();
              if (failure == null) {
                tell(response.stopReason());
              } else if (failure instanceof RpcException error
                  && (error.code() != RpcException.INTERNAL_ERROR || error.reason() != null)) {
                draft.prepend(text);
                refused("Not sent: " + error.getMessage());
              } else {
                transcript.notice(Style.BAD, describe(failure));
              }
            },
            loop);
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
          progress.refreshQueue();
          if (result instanceof Steered.Accepted accepted
              && accepted.state() != MidturnInput.State.DISCARDED) {
            draft.clear();
          } else if (result instanceof Steered.Uncertain unknown) {
            uncertain = unknown.retry();
            refused(
                "Not confirmed: "
                    + unknown.message()
                    + ". Enter asks again, and cannot add it twice.");
          } else if (result instanceof Steered.Refused refusal) {
            refused(
                "Not sent: "
                    + refusal.message()
                    + (refusal.reason() == Steered.Reason.NO_TURN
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

  static String describe(Throwable failure) {
    return requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
