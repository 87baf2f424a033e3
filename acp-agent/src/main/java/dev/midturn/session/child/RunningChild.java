package dev.midturn.session.child;

import static java.util.Objects.requireNonNull;

import dev.midturn.inbox.Child;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Jobs;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One child while it works: what it is doing, and its parent's handle on it. */
public final class RunningChild implements ChildAgent {
  private static final int ACTIVITY_CHARS = 100;

  private final Child child;
  private final ChildSession session;
  private final Runnable onChange;
  private final CompletableFuture<Jobs.Ending> ending = new CompletableFuture<>();

  /** How many children of its own are at work. */
  private final AtomicInteger working = new AtomicInteger();

  private volatile String activity = "Starting";
  private volatile boolean asking;
  private volatile List<ChildStatus> below = List.of();
  private volatile @Nullable Outcome outcome;

  /** {@code onChange} runs under the child's lock, so it must not block. */
  RunningChild(Child child, ChildSession session, Runnable onChange) {
    this.child = child;
    this.session = session;
    this.onChange = onChange;
  }

  public ChildStatus status() {
    return new ChildStatus(child, activity, asking, session.spending(), outcome);
  }

  @Override
  public String title() {
    return child.title();
  }

  @Override
  public String state() {
    return status().summary();
  }

  @Override
  public CompletableFuture<Jobs.Ending> ending() {
    return ending.copy();
  }

  @Override
  public void send(String text) throws ToolException {
    try {
      session.submit(
          new Submission(
              InputId.random(),
              null,
              Mode.STEER,
              ContentBlock.text(text),
              Submission.Reading.INSTRUCTION,
              Timing.HOLD));
    } catch (Refusal refusal) {
      throw new ToolException(
          refusal.reason() == Refusal.Reason.TURN_CLOSED
              ? "The agent has ended, so it did not get this. Start another one."
              : refusal.getMessage());
    }
  }

  @Override
  public void stop() {
    session.abort();
  }

  void refresh() {
    session.refresh();
  }

  /** Its own status, and then those of its descendants. */
  Stream<ChildStatus> branch() {
    return Stream.concat(Stream.of(status()), below.stream());
  }

  /** Starts its turn. The result completes when its session has been closed. */
  CompletableFuture<Void> run() {
    return session
        .run(this::observe)
        .thenCompose(
            reached -> {
              activity = "";
              outcome = reached;
              return session.close();
            });
  }

  /** Lets those who wait for it go on. */
  void end(String answer) {
    EndReason reason = requireNonNull(outcome).reason();
    Jobs.Result unfinished = reason.isCancellation() ? Jobs.Result.STOPPED : Jobs.Result.FAILED;
    Jobs.Result result = reason == EndReason.COMPLETED ? Jobs.Result.SUCCEEDED : unfinished;
    boolean answered = result == Jobs.Result.SUCCEEDED && !answer.isBlank();
    ending.complete(
        new Jobs.Ending(result, state(), answered ? answer : (answer + "\n" + state()).strip()));
  }

  private void observe(Event event) {
    Event.Body body = event.body();
    if (body instanceof Event.Delta) {
      show(body instanceof Event.TextDelta ? "Writing" : "Thinking", false);
    } else if (body instanceof Event.ToolProposed proposed) {
      show("Next: " + proposed.row().preview().title(), false); // It may wait for a sibling.
    } else if (body instanceof Event.ToolStarted started) {
      show(started.row().preview().title(), false);
    } else if (body instanceof Event.PermissionAsked asked) {
      show(asked.row().preview().title(), true);
    } else if (body instanceof Event.PermissionSettled) {
      show(activity, false);
    } else if (body instanceof Event.ToolFinished || body instanceof Event.AgentMessage) {
      show("Waiting for the model", false);
    } else if (body instanceof Event.ChildStarted) {
      working.incrementAndGet();
    } else if (body instanceof Event.ChildEnded) {
      working.decrementAndGet();
    } else if (body instanceof Event.ResponseSaved saved
        && saved.message().calls().isEmpty()
        && working.get() > 0) {
      show("Waiting for its agents", false);
    } else if (body instanceof Event.ChildrenAtWork theirs) {
      below = theirs.descendants();
      onChange.run();
    } else if (body instanceof Event.UsageChanged) {
      onChange.run();
    }
  }

  private void show(String doing, boolean waitsForUser) {
    String line = Excerpt.firstLine(doing, ACTIVITY_CHARS);
    if (!line.equals(activity) || waitsForUser != asking) {
      activity = line;
      asking = waitsForUser;
      onChange.run();
    }
  }
}
