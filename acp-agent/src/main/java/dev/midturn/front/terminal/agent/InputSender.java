package dev.midturn.front.terminal.agent;

import static java.util.stream.Collectors.joining;

import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Dialect;
import dev.midturn.protocol.client.Steer;
import dev.midturn.protocol.client.Steered;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.rpc.RpcException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the user's text and stops to the agent, and keeps in the editor what it does not take. */
public final class InputSender {
  private final AgentClient client;
  private final Executor loop;
  private final AwaitedAnswers answers;
  private final TurnTracker turn;
  private final TranscriptView transcript;
  private final InputEditor editor;
  private final PermissionPrompt permission;
  private final MidturnInput.Timing timing;
  private boolean hasWarnedOfNoHold;

  /** A steer of unknown fate. Sending its text again retries it, and so cannot add it twice. */
  private @Nullable Steer uncertain;

  public InputSender(
      AgentClient client,
      Executor loop,
      AwaitedAnswers answers,
      TurnTracker turn,
      TranscriptView transcript,
      InputEditor editor,
      PermissionPrompt permission,
      MidturnInput.Timing timing) {
    this.client = client;
    this.loop = loop;
    this.answers = answers;
    this.turn = turn;
    this.transcript = transcript;
    this.editor = editor;
    this.permission = permission;
    this.timing = timing;
  }

  /** Whether keys should wait, because the agent is about to say what becomes of the last one. */
  public boolean isUndecided() {
    return !turn.isOpen() || !answers.isEmpty() || turn.isStopping();
  }

  public boolean canSteer() {
    return !turn.isCompacting() && client.dialect().isPresent();
  }

  public boolean canFollowUp() {
    return canSteer() && client.dialect().filter(Dialect::hasFollowUps).isPresent();
  }

  /** Whether a steer sent now would hold the calls that have not started (H2). */
  public boolean wouldHold() {
    return takesTiming() && timing == MidturnInput.Timing.HOLD && !turn.queue().hasBarrier();
  }

  private boolean takesTiming() {
    return client.dialect().equals(Optional.of(Dialect.MIDTURN));
  }

  public boolean canTakeBack() {
    return client.serves("input/clear");
  }

  public boolean canGoOnWithQueue() {
    return client.serves("session/interrupt");
  }

  /**
   * Sends the draft: as a prompt, or into the running turn. {@code command} is the agent's command
   * that it calls, or empty.
   */
  public void send(String command, List<ContentBlock> attachments, boolean followUp) {
    String text = editor.text();
    if (uncertain != null
        && uncertain.text().equals(text)
        && uncertain.sessionId().equals(turn.session())) {
      submit(uncertain);
    } else if (!turn.isRunning()) {
      turn.prompted(command.equals("compact"));
      prompt(text, attachments, turn::answered);
    } else if (!command.isEmpty() && !followUp) {
      // The agent answers at once, or says that it must be idle.
      prompt(text, attachments, () -> {});
    } else if (turn.isCompacting()) {
      editor.refuse("Not sent: the conversation is being compacted.");
    } else if (followUp) {
      submit(Steer.followUp(turn.session(), text).with(attachments));
    } else {
      Steer steer = Steer.of(turn.session(), text).with(attachments);
      submit(takesTiming() ? steer.withTiming(timing) : steer);
    }
  }

  /** Stops the current step and, where the agent can, goes on with what is queued (S3). */
  public void interrupt() {
    if (!canGoOnWithQueue()) {
      cancel();
      return;
    }
    Runnable withdrawQuestions = permission.withdrawal();
    answers.await(
        client
            .extension(MidturnInput.class)
            .interrupt(new MidturnInput.Interrupt(turn.session(), true, null)),
        result -> {
          withdrawQuestions.run();
          if (result.continued()) {
            transcript.notice(Style.FAINT, "Interrupted. Sending what is queued.");
          } else {
            turn.stopped();
          }
        });
  }

  public void cancel() {
    client.agent().cancel(new SessionRef(turn.session()));
    turn.stopped();
    permission.turnCancelled();
  }

  /** Moves the queued text into the editor. Only what the agent has given up comes back. */
  public void takeBack() {
    answers.await(
        client.extension(MidturnInput.class).clear(new SessionRef(turn.session())),
        removed -> {
          List<QueuedInput> returned = QueuedInput.of(removed.steering(), removed.followUp());
          if (!returned.isEmpty()) {
            editor.prepend(returned.stream().map(QueuedInput::typed).collect(joining("\n")));
          }
        });
  }

  /** ACP does not acknowledge a prompt, so the editor clears at once and a refusal refills it. */
  private void prompt(String text, List<ContentBlock> attachments, Runnable answered) {
    List<ContentBlock> message =
        Stream.concat(ContentBlock.text(text).stream(), attachments.stream()).toList();
    editor.clear();
    transcript.user(message);
    client
        .agent()
        .prompt(new Prompt.Request(turn.session(), message, null))
        .whenCompleteAsync(
            (response, failure) -> {
              answered.run();
              if (failure == null) {
                tell(response.stopReason());
              } else if (failure instanceof RpcException error
                  && (error.code() != RpcException.INTERNAL_ERROR || error.reason() != null)) {
                editor.prepend(text);
                editor.refuse("Not sent: " + error.getMessage());
              } else {
                transcript.notice(Style.BAD, AwaitedAnswers.describe(failure));
              }
            },
            loop);
  }

  /** Tells of a cancel or a refusal. The agent has its own notices for budgets and limits. */
  private void tell(Prompt.StopReason reason) {
    if (reason == Prompt.StopReason.CANCELLED) {
      transcript.notice(Style.FAINT, "Stopped.");
    } else if (reason == Prompt.StopReason.REFUSAL) {
      transcript.notice(Style.WARNING, "The model refused to go on.");
    }
  }

  /**
   * Warns once that a steer holds no call over this protocol, since users rely on that to stop a
   * push.
   */
  private void warnIfItCannotHold(Steer steer) {
    if (steer.mode() == MidturnInput.Mode.STEER && !takesTiming() && !hasWarnedOfNoHold) {
      hasWarnedOfNoHold = true;
      transcript.notice(
          Style.WARNING,
          "Over zcoder's protocol a steer holds nothing: all calls of this step still run. Esc stops them.");
    }
  }

  private void submit(Steer steer) {
    uncertain = null;
    answers.await(
        client.steer(steer),
        result -> {
          turn.refreshQueue();
          if (result instanceof Steered.Accepted accepted
              && accepted.state() != MidturnInput.State.DISCARDED) {
            editor.clear();
            warnIfItCannotHold(steer);
          } else if (result instanceof Steered.Uncertain unknown) {
            uncertain = unknown.retry();
            editor.refuse(
                "Not confirmed: "
                    + unknown.message()
                    + ". Enter asks again, and cannot add it twice.");
          } else if (result instanceof Steered.Refused refusal) {
            editor.refuse(
                "Not sent: "
                    + refusal.message()
                    + (refusal.reason() == Steered.Reason.NO_TURN
                        ? ". Enter starts a new one."
                        : ""));
          } else {
            editor.refuse("Not delivered: it was discarded from the queue.");
          }
        });
  }
}
