package dev.midturn.front.headless;

import dev.midturn.history.Entry;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Whether a run did its job. A turn can end by itself and still leave the job undone, so this
 * follows the turn's events as well as its outcome.
 */
final class Verdict {
  /** The exit code, and what to tell the user if the job was not done. */
  record Exit(int code, @Nullable String error) {}

  private final ApprovalPolicy policy;

  private final Set<String> lackedHosts = new TreeSet<>();
  private int unanswered;
  private boolean onlyEditsUnanswered = true;
  private boolean modelResponded;
  private boolean modelSaidOrDidAnything;
  private boolean ownCommandFailed;

  Verdict(ApprovalPolicy policy) {
    this.policy = policy;
  }

  void hear(Event.Body event) {
    if (event instanceof Event.PermissionAsked asked && !isOptional(asked)) {
      count(asked);
    } else if (event instanceof Event.ResponseSaved saved) {
      modelResponded = true;
      modelSaidOrDidAnything |=
          !saved.message().text().isBlank() || !saved.message().calls().isEmpty();
    } else if (event instanceof Event.ToolFinished finished && !modelResponded) {
      // Before any response, a call can only be the prompt's own `!` command.
      ownCommandFailed |=
          finished.status() != Entry.Status.SUCCEEDED && finished.status() != Entry.Status.DENIED;
    }
  }

  /** The model's own question and its offer of a plan can go unanswered in a job well done. */
  static boolean isOptional(Event.PermissionAsked asked) {
    return asked.choices() != null || asked.row().preview().kind() == ToolKind.SWITCH_MODE;
  }

  /** A command still runs if the sandbox's question about a host or local settings is denied. */
  private void count(Event.PermissionAsked asked) {
    ToolKind kind = asked.row().preview().kind();
    Optional<String> host = SandboxPermissions.hostOf(asked.scope());
    if (kind == ToolKind.FETCH && host.isPresent()) {
      lackedHosts.add(host.get());
    } else if (kind != ToolKind.READ || !asked.row().name().equals(Tool.SHELL)) {
      unanswered++;
      onlyEditsUnanswered &= kind == ToolKind.EDIT;
    }
  }

  Exit on(Outcome outcome, boolean inputUnread) {
    return switch (outcome.reason()) {
      case COMPLETED ->
          inputUnread
              ? failed(
                  "The model did not get all of the text on stdin, which had not ended in time. Pass --input-format text to wait for its end.")
              : ofCompletedTurn();
      case OUTPUT_LIMIT -> failed("The answer is not complete: the model's output limit cut it.");
      case REFUSAL -> failed("The model refused, or its provider filtered the answer.");
      case MODEL_ERROR, INTERNAL_ERROR, GOAL_BLOCKED ->
          new Exit(HeadlessRun.FAILED, outcome.error());
      case ABORTED_STREAMING, ABORTED_TOOLS, SHUTDOWN ->
          new Exit(HeadlessRun.INTERRUPTED, outcome.error());
      case MAX_REQUESTS, MAX_SECONDS, MAX_TOKENS, MAX_COST ->
          new Exit(HeadlessRun.OVER_BUDGET, outcome.error());
      case PROMPT_TOO_LONG -> new Exit(HeadlessRun.TOO_LONG, outcome.error());
    };
  }

  private Exit ofCompletedTurn() {
    if (!lackedHosts.isEmpty()) {
      return failed(
          "A call lacked a host, because nobody could be asked. To allow it, pass --allow-hosts "
              + String.join(",", lackedHosts));
    } else if (unanswered > 0) {
      return failed(
          "%s denied because nobody could be asked. To allow that, pass --approve %s."
              .formatted(
                  unanswered == 1 ? "One call was" : unanswered + " calls were",
                  onlyEditsUnanswered && policy == ApprovalPolicy.ASK ? "edits" : "all"));
    } else if (ownCommandFailed) {
      return failed("The command failed.");
    } else if (modelResponded && !modelSaidOrDidAnything) {
      return failed("The model gave no answer.");
    }
    return new Exit(0, null);
  }

  private static Exit failed(String why) {
    return new Exit(HeadlessRun.FAILED, why);
  }
}
