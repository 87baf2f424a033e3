package dev.midturn.port;

import static java.util.Objects.requireNonNull;

import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records what one session changes in its workspace, so that it can be undone. One thread uses it
 * at a time. Paths in its answers are relative to the workspace if they are inside it.
 */
public interface Checkpoints {
  /** Files cannot be recorded or restored. The message says why. */
  final class Unavailable extends Exception {
    public Unavailable(String message, @Nullable Throwable cause) {
      super(message, cause);
    }

    @Override
    public String getMessage() {
      return requireNonNull(super.getMessage());
    }
  }

  /** What changes files while a recording is open. That decides how much of it an undo trusts. */
  enum Cause {
    /** A file tool, which names its files, so the changes are certainly the agent's. */
    EDIT,
    /** A command, whose writes cannot be told from what the user saves while it runs. */
    COMMAND,
    /** A background job, beside which the user goes on working. Only what it deletes comes back. */
    JOB,
    UNDO
  }

  /**
   * What a snapshot has no copy of, so that no command may change it.
   *
   * @param uncovered files and folders that could not be copied
   * @param shared git's packs that are kept as hard links, which a write would damage too
   */
  record Gaps(List<Path> uncovered, List<Path> shared) {
    public static final Gaps NONE = new Gaps(List.of(), List.of());

    public List<Path> all() {
      return Stream.concat(uncovered.stream(), shared.stream()).toList();
    }
  }

  /** Some changes that can be taken back. */
  sealed interface Changes {}

  /** The changes that {@link #begin} or {@link #plan} has recorded under {@code id}. */
  record Recorded(String id) implements Changes {}

  /**
   * The changes between two snapshots that 0.2.0 took.
   *
   * @param interrupted whether the second snapshot may have been taken long after a kill
   */
  record Between(Span span, Instant began, boolean interrupted) implements Changes {}

  /** Two snapshots as 0.2.0 stored them: the ids of trees in a git repository of its own. */
  record Span(String before, String after) {}

  /** The files that an undo would change: for the file tools alone, and because of commands. */
  record Preview(List<String> edited, List<String> byCommands) {}

  /**
   * An undo that is ready to be carried out.
   *
   * @param changes what it will change, which can be taken back in turn
   * @param copies the folder with copies of what it will replace, if there are any
   */
  record Plan(Recorded changes, @Nullable String copies) {}

  /**
   * What an undo did.
   *
   * @param leftAlone files that somebody else may have changed, or of which there is no copy
   * @param problems what else it could not take back, each a clause for the user
   * @param copies the folder with what it replaced, and with earlier versions of what it left alone
   */
  record Reversal(
      List<String> restored,
      List<String> removed,
      List<String> leftAlone,
      List<String> problems,
      @Nullable String copies) {
    public static final Reversal NOTHING =
        new Reversal(List.of(), List.of(), List.of(), List.of(), null);
  }

  /**
   * How files differ before and after some changes.
   *
   * @param complete false if the record of some of them is missing
   */
  record Comparison(List<Difference> files, boolean complete) {}

  /** {@code text} is null if it cannot be shown, and then one of the {@code remarks} says why. */
  record Difference(String path, ToolCallContent.@Nullable Diff text, List<String> remarks) {}

  /** The checkpoints of all sessions. */
  interface Keeper {
    /** For sessions whose tools change no files. */
    Keeper NONE = new NoCheckpoints();

    /** Waits for nothing. */
    Checkpoints open(SessionId session, Path workspace, List<Path> additionalRoots);

    /** Removes whatever only this session needed. */
    void forget(SessionId session) throws Unavailable;
  }

  /** Reads the workspace ahead of time, if that lets the next recording begin sooner. */
  void prepare(AbortSignal abort) throws Unavailable;

  /**
   * Whether reading the workspace takes long enough to be felt. Then nobody need wait for {@link
   * #end(Instant)}. Any thread may ask.
   */
  boolean isLarge();

  /**
   * Ends the open recording, if there is one, and begins the next with no gap between them.
   *
   * @param id a new name for it, which is fit for a file
   * @param files for an edit, the files that it changes
   */
  Gaps begin(String id, Cause cause, List<Path> files, AbortSignal abort) throws Unavailable;

  /** Notes that this process still lives. After a kill, no later change counts as the agent's. */
  void heartbeat() throws Unavailable;

  /**
   * Ends the open recording, and any that a kill or a failure has left open. In a large workspace,
   * what was written after the calls had {@code stopped} is left out.
   */
  void end(Instant stopped) throws Unavailable;

  default void end() throws Unavailable {
    end(Instant.now());
  }

  /**
   * Says what taking {@code changes} back would do. They are in the order in which they were made.
   */
  Preview preview(List<Changes> changes) throws Unavailable;

  /** Compares the files before the first of {@code changes} with those after the last. */
  default Comparison compare(List<Changes> changes) throws Unavailable {
    return new Comparison(List.of(), true);
  }

  /**
   * Stores a plan to take {@code changes} back, and copies of all that it would replace. Nothing in
   * the workspace changes yet.
   */
  Plan plan(List<Changes> changes, boolean editsOnly) throws Unavailable;

  /** Carries out a plan, or what is left of it after a kill or a failure. */
  Reversal carryOut(Recorded plan) throws Unavailable;
}
