package dev.midturn.tool.prompt;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The date, the state of git and what runs unasked. The system prompt has them as they first were,
 * and each change is told as news, so that no request alters what a cache holds.
 */
public final class Circumstances {
  private final Places places;
  private final Path realRoot;
  private final Supplier<String> shell;
  private final Supplier<String> permissions;
  private final InstantSource clock;

  @GuardedBy("this")
  private List<String> inPrompt = List.of();

  @GuardedBy("this")
  private List<String> told = List.of();

  public Circumstances(
      Places places, Supplier<String> shell, Supplier<String> permissions, InstantSource clock) {
    this.shell = shell;
    this.places = places;
    this.realRoot = Places.realOrSame(places.root());
    this.permissions = permissions;
    this.clock = clock;
  }

  /** What the model may do under {@code policy}, given what it should know of the sandbox. */
  public static String permissions(ApprovalPolicy policy, Supplier<String> sandbox) {
    return switch (policy) {
      case AUTO -> "reading and editing in the workspace. " + sandbox.get();
      case ASK -> "reading in the workspace. Each edit and command asks the user.";
      case EDITS -> "reading and editing in the workspace. Each command asks the user.";
      case ALL -> "everything, with no sandbox, so take care.";
      case NONE -> "reading in the workspace. All else is denied.";
      case PLAN ->
          "reading in the workspace. "
              + sandbox.get()
              + " You are planning, so edits are denied: investigate, settle open choices with ask_user, and end by calling propose_plan.";
    };
  }

  /** The end of the system prompt. */
  public synchronized String forPrompt() {
    if (inPrompt.isEmpty()) {
      inPrompt = facts();
      told = inPrompt;
    }
    StringBuilder text = new StringBuilder("\nWorkspace: ").append(places.root());
    for (Path other : places.additionalRoots()) {
      text.append(", and also ").append(other);
    }
    text.append("\nPlatform: ")
        .append(System.getProperty("os.name"))
        .append(' ')
        .append(System.getProperty("os.arch"))
        .append("\nShell: ")
        .append(shell.get())
        .append(", a new one for each command, so cd and export do not carry over");
    return text.append('\n').append(String.join("\n", inPrompt)).append('\n').toString();
  }

  public synchronized Optional<String> news() {
    if (inPrompt.isEmpty()) {
      return Optional.empty();
    }
    List<String> now = facts();
    List<String> changed = new ArrayList<>(now);
    changed.removeAll(told);
    told = now;
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "These lines of the system prompt have changed:\n" + String.join("\n", changed));
  }

  /**
   * After an undo or a compaction, everything that differs from the system prompt is told again.
   */
  public synchronized void retell() {
    List<String> certain = new ArrayList<>(told);
    certain.retainAll(inPrompt);
    told = certain;
  }

  private List<String> facts() {
    GitRepository repository = GitRepository.around(realRoot);
    return List.of(
        "Date (UTC): " + LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC),
        "Git: " + (repository == null ? "no repository" : repository.describe()),
        "Allowed without asking: " + permissions.get());
  }
}
