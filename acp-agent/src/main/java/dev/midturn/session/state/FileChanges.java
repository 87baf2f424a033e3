package dev.midturn.session.state;

import dev.midturn.concurrent.Daemons;
import dev.midturn.concurrent.Guarded;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Gaps;
import dev.midturn.port.Jobs;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Has the changes to files recorded while a call or a job runs, and names each recording in the
 * journal. What changes between two recordings is somebody else's doing.
 *
 * <p>All file work runs on one thread of its own, in the order in which it was asked for. That
 * thread never takes the session's lock, and nobody waits for it while holding that lock.
 */
public final class FileChanges {
  /** Stands for the call in a recording of what jobs change between calls. */
  public static final ToolCallId JOBS = new ToolCallId("jobs");

  /** Leaves the processors to the turn's first request. */
  private static final Duration PREPARE_DELAY = Duration.ofMillis(30);

  /** Leaves them to a start, in case its prompt is there already. */
  private static final Duration START_DELAY = Duration.ofMillis(150);

  /** Leaves them to the request that follows a command. */
  private static final Duration END_DELAY = Duration.ofMillis(5);

  private static final Duration HEARTBEAT = Duration.ofMillis(25);

  /**
   * How much of a call could be taken back.
   *
   * @param gaps what it must not change
   * @param failure why nothing of it could, if so
   */
  public record Coverage(Gaps gaps, @Nullable String failure) {
    public static final Coverage WHOLE = new Coverage(Gaps.NONE, null);

    static Coverage none(String failure) {
      return new Coverage(Gaps.NONE, failure);
    }
  }

  @FunctionalInterface
  private interface Task {
    Gaps run() throws Checkpoints.Unavailable;
  }

  private final Checkpoints checkpoints;
  private final Journal journal;
  private final Sequencer order;
  private final Jobs jobs;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Daemons.named("checkpoint"));
  private final AbortSignal closing = new AbortSignal();
  private final long opened = System.nanoTime();
  private volatile AbortSignal readingAhead = new AbortSignal();
  private volatile CompletableFuture<?> lastTask = CompletableFuture.completedFuture(null);
  private volatile boolean lastTaskIsAwaited;

  /**
   * The commands that a steer has cut in on. While their turn waits for them, they are its work.
   */
  private final Set<Jobs.Continuation> awaitedJobs = ConcurrentHashMap.newKeySet();

  private volatile Coverage told = Coverage.WHOLE;

  /** Set while a command's recording is open, which the next command of its batch shares. */
  private volatile @Nullable Coverage ofCommands;

  /** What has been asked for. It changes only in the session's order. */
  private @Nullable Cause open;

  /** Whether that is a recording of jobs. It changes only in the session's order. */
  private boolean followsJobs;

  /** The recording that is open on the thread, which alone uses this. */
  private @Nullable String recording;

  public FileChanges(Checkpoints checkpoints, Journal journal, Sequencer order, Jobs jobs) {
    this.checkpoints = checkpoints;
    this.journal = journal;
    this.order = order;
    this.jobs = jobs;
    thread.setKeepAliveTime(30, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
  }

  /** Has the workspace read before anybody waits for that, if it is {@code wanted} by then. */
  public void prepare(BooleanSupplier wanted) {
    long delay =
        Math.max(PREPARE_DELAY.toNanos(), opened + START_DELAY.toNanos() - System.nanoTime());
    AbortSignal unwanted = readingAhead;
    var unused =
        thread.schedule(
            () -> attempt(() -> readAhead(wanted, unwanted)), delay, TimeUnit.NANOSECONDS);
  }

  /** A call has left {@code job} running. If the turn waits for it, its changes are a command's. */
  public void adopt(Jobs.Continuation job) {
    if (job.awaited()) {
      awaitedJobs.add(job);
      var unused = job.ending().thenRun(() -> order.run(() -> jobEnded(job)));
    }
  }

  /**
   * Opens a recording for {@code call}, and waits until it has begun.
   *
   * @param files the files that it changes; none if it could change any
   */
  public Coverage begin(ToolCallId call, List<Path> files, AbortSignal abort) {
    Cause cause = files.isEmpty() ? Cause.COMMAND : Cause.EDIT;
    Coverage shared = ofCommands;
    if (cause == Cause.COMMAND && shared != null) {
      return shared;
    }

    String id = UUID.randomUUID().toString();
    Coverage coverage = abort.await(order.call(() -> start(id, cause, files, abort)));
    abort.check();
    journal.append(new Event.ChangesBegun(call, null, coverage.failure() == null ? id : null));
    ofCommands = cause == Cause.COMMAND && coverage.failure() == null ? coverage : null;
    tell(coverage);
    return coverage;
  }

  /**
   * Starts ending a call's recording. If jobs run, theirs follows with no gap. It does not block.
   */
  public void end() {
    order.run(
        () -> {
          if (open != null && !followsJobs) {
            recordJobs();
          }
        });
  }

  /** Starts a new recording of what jobs change between turns, so that an undo can stop here. */
  public void followJobs() {
    awaitedJobs.clear();
    order.run(this::recordJobs);
  }

  /** The next command gets a recording of its own, though one of commands is open. */
  void stopSharing() {
    ofCommands = null;
  }

  /** Waits until nothing that the user changes can be taken for the last recording's doing. */
  public void awaitEnd(AbortSignal abort) {
    if (lastTaskIsAwaited) {
      var unused = abort.await(lastTask);
    }
  }

  /** Ends all recordings, and lends out the checkpoints until {@link #followJobs}. */
  public Checkpoints atRest() {
    readingAhead.raise(); // An undo needs no snapshot, and would wait for it.
    readingAhead = new AbortSignal();
    order.run(this::stop);
    lastTask.join();
    return checkpoints;
  }

  /** Ends the recording that a killed process left open, before the user changes anything more. */
  public void recover() {
    if (journal.lastSeq() > 0) {
      stop();
    }
  }

  public void close() {
    closing.raise();
    readingAhead.raise();
    order.run(
        () -> {
          if (open != null) {
            stop();
          }
        });
    submit(
            () -> {
              recording = null;
              return Gaps.NONE;
            })
        .join();
  }

  private void recordJobs() {
    if (anyJobRuns()) {
      String id = UUID.randomUUID().toString();
      journal.append(new Event.ChangesBegun(JOBS, null, id));
      journal.save();
      var unused = start(id, awaitedJobs.isEmpty() ? Cause.JOB : Cause.COMMAND, List.of(), closing);
      followsJobs = true;
    } else if (open != null) {
      stop();
    }
  }

  private void jobEnded(Jobs.Continuation job) {
    if (awaitedJobs.remove(job) && followsJobs) {
      recordJobs();
    }
  }

  private CompletableFuture<Coverage> start(
      String id, Cause cause, List<Path> files, AbortSignal abort) {
    open = cause;
    followsJobs = false;
    lastTaskIsAwaited = true;
    ofCommands = null;
    CompletableFuture<Coverage> begun =
        submit(
            () -> {
              recording = null;
              Gaps gaps = checkpoints.begin(id, cause, files, abort);
              recording = id;
              scheduleHeartbeat(id, cause);
              return gaps;
            });
    lastTask = begun;
    return begun;
  }

  private void stop() {
    lastTaskIsAwaited = open == Cause.EDIT || !checkpoints.isLarge();
    open = null;
    followsJobs = false;
    ofCommands = null;
    Instant stopped = Instant.now();
    long delay = lastTaskIsAwaited ? 0 : END_DELAY.toNanos();
    lastTask =
        submit(
            () -> {
              LockSupport.parkNanos(delay);
              return endRecording(stopped);
            });
  }

  private Gaps readAhead(BooleanSupplier wanted, AbortSignal unwanted)
      throws Checkpoints.Unavailable {
    unwanted.check();
    if (wanted.getAsBoolean()) {
      checkpoints.prepare(unwanted);
    }
    return Gaps.NONE;
  }

  private Gaps endRecording(Instant stopped) throws Checkpoints.Unavailable {
    recording = null;
    checkpoints.end(stopped);
    return Gaps.NONE;
  }

  private void scheduleHeartbeat(String id, Cause cause) {
    var unused =
        thread.schedule(
            () -> attempt(() -> heartbeat(id, cause)), HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
  }

  private Gaps heartbeat(String id, Cause cause) throws Checkpoints.Unavailable {
    if (!id.equals(recording)) {
      return Gaps.NONE;
    } else if (cause == Cause.JOB && !anyJobRuns()) {
      return endRecording(Instant.now());
    }
    scheduleHeartbeat(id, cause);
    checkpoints.heartbeat();
    return Gaps.NONE;
  }

  private boolean anyJobRuns() {
    return jobs.list().stream().anyMatch(Jobs.Job::running);
  }

  /** Tells the user of each limit once. */
  private void tell(Coverage coverage) {
    Coverage limit =
        new Coverage(new Gaps(coverage.gaps().uncovered(), List.of()), coverage.failure());
    if (limit.equals(Coverage.WHOLE) || limit.equals(told)) {
      return;
    }
    told = limit;
    journal.notice(
        coverage.failure() != null
            ? "`/undo` cannot cover the next changes to files: " + coverage.failure() + "."
            : "`/undo` has no copy of these, so they are read-only for commands in the sandbox:\n"
                + Markdown.fenced(
                    coverage.gaps().uncovered().stream()
                        .map(Path::toString)
                        .collect(Collectors.joining("\n"))));
  }

  private CompletableFuture<Coverage> submit(Task task) {
    return CompletableFuture.supplyAsync(() -> attempt(task), thread);
  }

  /**
   * A recording that fails to end is ended by the next task, so only a beginning needs the answer.
   */
  private static Coverage attempt(Task task) {
    try {
      return new Coverage(task.run(), null);
    } catch (Checkpoints.Unavailable e) {
      return Coverage.none(e.getMessage());
    } catch (AbortSignal.Aborted e) {
      return Coverage.none("it was stopped");
    } catch (RuntimeException e) {
      Guarded.log("A snapshot", e);
      return Coverage.none(e.toString());
    }
  }
}
