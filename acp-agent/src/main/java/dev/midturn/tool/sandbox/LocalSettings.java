package dev.midturn.tool.sandbox;

import dev.midturn.port.Grants;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.process.Questions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether commands may use the workspace's {@code .env} files and the like. It is asked once. */
final class LocalSettings {
  private static final String SHOWN = "shown";
  private static final String HIDDEN = "hidden";

  private final Grants remembered;
  private final Questions questions;
  private volatile @Nullable String forSession;

  LocalSettings(Grants remembered, Questions questions) {
    this.remembered = remembered;
    this.questions = questions;
  }

  boolean isDecided() {
    return answer().isPresent();
  }

  boolean areShown() {
    return answer().equals(Optional.of(SHOWN));
  }

  /** "Always" and a refusal hold for the workspace, and anything else for the session. */
  void ask(List<Path> files, Path root, Runnable checkWithdrawn) {
    Tool.Consent consent =
        questions.ask(
            new Tool.Preview(
                "Let commands read local settings: " + FileNames.list(files, root),
                ToolKind.READ,
                List.of(),
                List.of(
                    ToolCallContent.text(
                        "Without them a build may give another result than it does for you. With them, a command could print them to the model."))),
            "local settings in this workspace");
    checkWithdrawn.run();
    String answer = consent == Tool.Consent.ONCE || consent == Tool.Consent.ALWAYS ? SHOWN : HIDDEN;
    try {
      if (consent == Tool.Consent.ALWAYS || consent == Tool.Consent.REFUSED) {
        remembered.add(answer);
        return;
      }
    } catch (IOException e) {
      // The next session asks again.
    }
    forSession = answer;
  }

  /** Revoking either answer makes the next command ask again. */
  Optional<SandboxPermissions.Entry> entry() {
    return answer()
        .map(
            answer ->
                new SandboxPermissions.Entry(
                    "local settings",
                    (answer.equals(SHOWN)
                            ? "local settings such as .env"
                            : "NOT local settings such as .env")
                        + (forSession == null ? " (in this workspace)" : " (in this session)"),
                    () -> {
                      forSession = null;
                      remembered.revoke(answer);
                    }));
  }

  /** If two sessions have stored different answers, "hidden" sorts first and holds. */
  private Optional<String> answer() {
    return Optional.ofNullable(forSession).or(() -> remembered.list().stream().findFirst());
  }
}
