package dev.midturn.front.terminal.agent;

import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Revised;
import dev.midturn.protocol.client.SessionQueue;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Mode;
import dev.midturn.protocol.dialect.MidturnInput.Timing;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries out the keys that change what waits, and tells the user what came of them (E1). */
public record QueueActions(
    AgentClient client, AwaitedAnswers answers, TurnTracker turn, TranscriptView transcript) {
  public boolean arePossible() {
    return client.serves("input/edit");
  }

  /** Has the model read the steers that wait at once, if any do (H7). */
  public void hurry() {
    if (!turn.isRunning()) {
      return;
    } else if (!arePossible()) {
      if (turn.queue().steerToHurry().isPresent()) {
        transcript.notice(Style.WARNING, ZcoderLimits.lacks("send a steer at once"));
      }
      return;
    }
    // The update about a steer can come after its receipt, and so after a quick second Enter.
    refresh(() -> turn.queue().steerToHurry().ifPresent(this::hurry));
  }

  private void hurry(QueuedInput steer) {
    answers.await(
        queue().setTiming(steer.item(), Timing.NOW),
        revised -> {
          if (revised.result() != Revised.Result.DONE
              && revised.result() != Revised.Result.TOO_LATE) {
            transcript.notice(Style.WARNING, problem(revised));
          }
        });
  }

  /** Makes it a steer with {@code timing}, or with null a follow-up. */
  public void retime(QueuedInput input, @Nullable Timing timing) {
    change(
        timing == null
            ? queue().setMode(input.item(), Mode.FOLLOW_UP)
            : queue().makeSteer(input.item(), timing),
        () -> {});
  }

  /** Swaps it with its neighbour, if it has one on that side. */
  public void move(QueuedInput input, boolean earlier) {
    List<QueuedInput> inputs = turn.queue().inputs();
    int first = inputs.indexOf(input) - (earlier ? 1 : 0);
    if (first >= 0 && first + 1 < inputs.size()) {
      change(queue().moveBefore(inputs.get(first + 1).item(), inputs.get(first).item()), () -> {});
    }
  }

  /** Its text is printed, since it may have come from another client and be nowhere else. */
  public void drop(QueuedInput input) {
    change(
        queue().drop(input.item()),
        () -> transcript.notice(Style.FAINT, "Dropped: " + input.typed()));
  }

  SessionQueue queue() {
    return client.queue(turn.session());
  }

  static String problem(Revised revised) {
    return switch (revised.result()) {
      case TOO_LATE -> "Too late: it has been delivered.";
      case UNCERTAIN -> "Not confirmed: " + revised.message();
      default -> "Not changed: " + revised.message();
    };
  }

  /** The next key waits for the new revisions and places. */
  private void change(CompletableFuture<Revised> request, Runnable done) {
    answers.await(
        request,
        revised -> {
          if (revised.result() == Revised.Result.DONE) {
            done.run();
            refresh(() -> {});
          } else {
            transcript.notice(Style.WARNING, problem(revised));
          }
        });
  }

  private void refresh(Runnable then) {
    PendingQueue before = turn.queue();
    answers.await(
        client.extension(MidturnInput.class).list(new SessionRef(turn.session())),
        now -> {
          if (turn.queue()
              .equals(before)) { // An update that came meanwhile may be newer than this list.
            turn.listed(now);
          }
          then.run();
        });
  }
}
