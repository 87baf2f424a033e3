package dev.midturn.tool.prompt;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.git.Git;
import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Markdown;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells the model which files had uncommitted changes before it began, so that it neither reverts
 * nor commits the user's work. Git runs while the first request is out, and the list goes with the
 * second.
 */
public final class UncommittedFiles {
  /** Leaves the processors to the first request. */
  private static final Duration DELAY = Duration.ofMillis(15);

  private static final int MAX_FILES = 50;
  private static final int MAX_OUTPUT_BYTES = 1 << 20;
  private static final int WAIT_SECONDS = 2;
  private static final Duration GIT_TIMEOUT = Duration.ofSeconds(10);
  private static final String UNKNOWN =
      "The user may have uncommitted changes: `git status` was too slow or too long to give here. Run it before you revert, stash or commit.";

  private final Path workspace;
  private final Git git;

  /** It gives "" if there is nothing to tell. */
  private @Nullable CompletableFuture<String> listing;

  private AbortSignal turn = new AbortSignal();
  private volatile @Nullable String note;
  private volatile boolean told;

  /** {@code git} runs in {@code workspace}. */
  public UncommittedFiles(Path workspace, Git git) {
    this.workspace = workspace;
    this.git = git;
  }

  /** The same list, for another model to be told. By now git would list the agents' changes too. */
  public UncommittedFiles forChild() {
    UncommittedFiles copy = new UncommittedFiles(workspace, git);
    copy.note = requireNonNullElse(note, "");
    copy.listing = CompletableFuture.completedFuture(copy.note);
    return copy;
  }

  /** Starts git at the first turn. It does not block. */
  public void turnStarted(AbortSignal abort) {
    turn = abort;
    if (listing == null) {
      listing =
          Daemons.call(
              "git-status",
              () -> {
                LockSupport.parkNanos(DELAY.toNanos());
                return list();
              });
    }
  }

  /** Waits briefly for git, because from now on the model's own changes would be listed too. */
  public void beforeCalls() {
    if (note == null && listing != null) {
      try {
        note = turn.await(listing.completeOnTimeout(UNKNOWN, WAIT_SECONDS, TimeUnit.SECONDS));
      } catch (AbortSignal.Aborted e) {
        // No call runs after a cancel, so the next response can wait again.
      }
    }
  }

  public Optional<String> news() {
    String known = note;
    if (known == null || known.isEmpty() || told) {
      return Optional.empty();
    }
    told = true;
    return Optional.of(known);
  }

  public void retell() {
    told = false;
  }

  private String list() {
    try {
      List<String> files =
          GitRepository.around(Places.realOrSame(workspace)) == null ? List.of() : status();
      if (files.isEmpty()) {
        return "";
      }
      return "These files had uncommitted changes when this session was opened (`git status --short`)."
          + " They may be the user's own work: keep them, and leave them out of commits unless asked.\n"
          + Markdown.fenced(String.join("\n", files.subList(0, Math.min(files.size(), MAX_FILES))))
          + (files.size() > MAX_FILES ? "\nThere are more." : "");
    } catch (Programs.TooMuchOutput | Programs.TimedOut e) {
      return UNKNOWN;
    } catch (IOException e) {
      return ""; // Without a working git, the model cannot revert or commit anything either.
    }
  }

  /** Nobody is asked first, so no filter may run: a downloaded repository can name any program. */
  private List<String> status() throws IOException {
    AbortSignal never = new AbortSignal();
    Git unfiltered = git.within(GIT_TIMEOUT).withoutFilters(scope -> true, never);
    String[] status = {
      "-c",
      "color.status=false",
      "status",
      "--short",
      "--no-branch",
      "--no-renames",
      "--ignore-submodules=dirty"
    };
    return unfiltered.run(never, "", MAX_OUTPUT_BYTES, status).output().lines().toList();
  }
}
