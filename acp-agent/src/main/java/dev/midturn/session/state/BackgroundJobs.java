package dev.midturn.session.state;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Timing;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Jobs;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The calls whose work goes on after they have returned. A row shows success only when its job has
 * succeeded, and somebody hears how each job ended.
 */
public final class BackgroundJobs {
  private static final int TITLE_CHARS = 100;

  private record Job(ToolRow row, Jobs.Continuation work) {}

  private final Sequencer order;
  private final Journal journal;
  private final Urgency urgency;

  /** The jobs of calls whose results are not in the journal yet. */
  private final Map<ToolCallId, Jobs.Continuation> expected = new ConcurrentHashMap<>();

  /** Changed in the session's order. */
  private final List<Job> running = new CopyOnWriteArrayList<>();

  /** The jobs that the turn stays open for, and whose end it has not yet seen. */
  private final List<Jobs.Continuation> awaited = new CopyOnWriteArrayList<>();

  public BackgroundJobs(Sequencer order, Journal journal, Urgency urgency) {
    this.urgency = urgency;
    this.order = order;
    this.journal = journal;
    journal.observe(this::observe);
  }

  /** The result of {@code call} is about to be stored, and leaves this job behind. */
  public void expect(ToolCallId call, Jobs.Continuation job) {
    expected.put(call, job);
    if (job.awaited()) {
      awaited.add(job);
    }
  }

  public boolean areAwaited() {
    return !awaited.isEmpty();
  }

  /** Waits for the next of the awaited jobs to end. False if a steer comes first. */
  public boolean awaitOne(AbortSignal abort) {
    CompletableFuture<Void> wake = new CompletableFuture<>();
    awaited.forEach(job -> job.ending().thenRun(() -> wake.complete(null)));
    try (AbortSignal.Registration onSteer =
        urgency.when(Timing.AFTER_BATCH, () -> wake.complete(null))) {
      var unused = abort.await(wake);
    }
    return awaited.removeIf(job -> job.ending().isDone());
  }

  /** The turn no longer waits for its jobs. If the user has stopped it, they {@code stop} too. */
  public void releaseAwaited(boolean stop) {
    if (stop) {
      awaited.forEach(job -> job.stop().run());
    }
    awaited.clear();
  }

  /** Stops the job of {@code call}. False if it has none that runs. */
  public boolean stop(ToolCallId call) {
    Optional<Job> job = running.stream().filter(it -> it.row().id().equals(call)).findFirst();
    job.ifPresent(it -> it.work().stop().run());
    return job.isPresent();
  }

  /**
   * Ends the rows of the jobs that the journal shows as running, because their owner is leaving or
   * has died.
   */
  public void abandonAll() {
    running.clear();
    List<Event.JobRow> left = new ArrayList<>(runningIn(journal));
    while (!left.isEmpty()) {
      Event.JobRow job = left.remove(0);
      journal.append(
          new Event.JobsChanged(
              List.copyOf(left),
              new Event.ToolFinished(
                  job.row(),
                  Entry.Status.CANCELLED,
                  "It was stopped when midturn closed the session.",
                  null,
                  null)));
    }
  }

  /** The session is closing. One that has no job need not search its journal for any. */
  public void close() {
    if (!running.isEmpty()) {
      abandonAll();
    }
  }

  public static List<Event.JobRow> runningIn(Journal journal) {
    return journal
        .findLast(Event.JobsChanged.class, any -> true)
        .map(event -> ((Event.JobsChanged) event.body()).running())
        .orElse(List.of());
  }

  private void observe(Event event) {
    if (event.body() instanceof Event.ToolFinished finished && finished.job() != null) {
      Jobs.Continuation work = expected.remove(finished.row().id());
      if (work != null) {
        Job job = new Job(finished.row(), work);
        running.add(job);
        journal.append(new Event.JobsChanged(rows(), null));
        work.ending().thenAccept(ending -> order.run(() -> ended(job, ending)));
      }
    }
  }

  private void ended(Job job, Jobs.Ending ending) {
    if (!running.remove(job)) {
      return;
    }
    Entry.Status status =
        switch (ending.result()) {
          case SUCCEEDED -> Entry.Status.SUCCEEDED;
          case FAILED -> Entry.Status.FAILED;
          case STOPPED -> Entry.Status.CANCELLED;
        };
    journal.append(
        new Event.JobsChanged(
            rows(), new Event.ToolFinished(job.row(), status, ending.output(), null, null)));
    String title = Excerpt.firstLine(job.row().preview().title(), TITLE_CHARS).replace('`', '\'');
    journal.append(
        new Event.Notice(
            "Job " + job.work().id() + ", `" + title + "`, has ended. " + ending.summary(),
            Event.Notice.Topic.JOB));
    journal.save();
  }

  private List<Event.JobRow> rows() {
    return running.stream().map(job -> new Event.JobRow(job.work().id(), job.row())).toList();
  }
}
