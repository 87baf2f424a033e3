package dev.midturn.front.terminal.agent;

import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Mode;
import dev.midturn.protocol.dialect.MidturnInput.Timing;
import dev.midturn.protocol.id.InputId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the agent to change, move, re-time or drop an input that waits (E1). */
public record QueueChanges(
    AgentClient client, AwaitedAnswers answers, TurnTracker turn, TranscriptView transcript) {
  private static final Set<String> LANDED = Set.of("already_consumed", "already_started");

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
    refresh(
        () ->
            turn.queue()
                .steerToHurry()
                .ifPresent(
                    steer ->
                        answers.await(
                            edit(steer, null, null, Timing.NOW, null),
                            receipt -> {},
                            failure -> {
                              if (!hasLanded(failure)) {
                                tell(failure);
                              }
                            })));
  }

  /** Makes it a steer with {@code timing}, or with null a follow-up. */
  public void retime(QueuedInput input, @Nullable Timing timing) {
    change(edit(input, null, timing == null ? Mode.FOLLOW_UP : Mode.STEER, timing, null));
  }

  /** Swaps it with its neighbour, if it has one on that side. */
  public void move(QueuedInput input, boolean earlier) {
    List<QueuedInput> inputs = turn.queue().inputs();
    int first = inputs.indexOf(input) - (earlier ? 1 : 0);
    if (first >= 0 && first + 1 < inputs.size()) {
      change(edit(inputs.get(first + 1), null, null, null, inputs.get(first).id()));
    }
  }

  /** Its text is printed, since it may have come from another client and be nowhere else. */
  public void drop(QueuedInput input) {
    answers.await(
        queue().drop(new MidturnInput.InputRef(turn.session(), input.id())),
        receipt -> {
          transcript.notice(Style.FAINT, "Dropped: " + input.typed());
          refresh(() -> {});
        },
        this::tell);
  }

  CompletableFuture<MidturnInput.Receipt> reword(QueuedInput input, List<ContentBlock> content) {
    return edit(input, content, null, null, null);
  }

  static boolean hasLanded(Throwable failure) {
    return LANDED.contains(AwaitedAnswers.reason(failure));
  }

  /** The next key waits for the new revisions and places. */
  private void change(CompletableFuture<MidturnInput.Receipt> request) {
    answers.await(request, receipt -> refresh(() -> {}), this::tell);
  }

  private void refresh(Runnable then) {
    PendingQueue before = turn.queue();
    answers.await(
        queue().list(new SessionRef(turn.session())),
        now -> {
          if (turn.queue().equals(before)) { // An update that came meanwhile may be the later one.
            turn.listed(now);
          }
          then.run();
        });
  }

  private void tell(Throwable failure) {
    transcript.notice(
        Style.WARNING,
        hasLanded(failure)
            ? "Too late: it has been delivered."
            : "Not changed: " + AwaitedAnswers.describe(failure));
  }

  private CompletableFuture<MidturnInput.Receipt> edit(
      QueuedInput input,
      @Nullable List<ContentBlock> content,
      @Nullable Mode mode,
      @Nullable Timing timing,
      @Nullable InputId before) {
    return queue()
        .edit(
            new MidturnInput.Edit(
                turn.session(), input.id(), input.revision(), content, mode, timing, before));
  }

  private MidturnInput queue() {
    return client.extension(MidturnInput.class);
  }
}
