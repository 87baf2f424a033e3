package dev.midturn.it.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * {@code additionalDirectories}, under the default policy, which asks about nothing inside them.
 */
class AdditionalDirectoriesIT extends BlackBox {
  private final Path library = stage.folder("library");

  @BeforeEach
  void useTheDefaultPolicy() {
    stage.environment().remove("MIDTURN_APPROVE");
  }

  @Test
  void theFileToolsAndCommandsWorkThereUntilAResumeLeavesThemOut() {
    AcpClient client = agent();
    AcpSession session = client.newSession("additionalDirectories", List.of(library));
    write(session, "first");
    assertThat(library.resolve("first-file")).hasContent("text");
    assertThat(library.resolve("first-command")).hasContent("text");

    client.resume(session.id()).result();
    client.serve(
        "session/request_permission",
        any ->
            Node.object("outcome", Node.object("outcome", "selected", "optionId", "reject_once")));
    write(session, "second");
    assertThat(library.resolve("second-file")).doesNotExist();
    assertThat(library.resolve("second-command")).doesNotExist();
  }

  @Test
  void eachMustBeAFolderWithAnAbsolutePath() {
    AcpClient client = stage.connect(Midturn.acp()).initializeV2();

    for (Object bad : List.of("relative", library.resolve("missing"))) {
      Node error =
          client
              .request(
                  "session/new",
                  client.place().with("additionalDirectories", List.of(library, bad)))
              .error();
      assertThat(error.toString()).contains("-32602", "additionalDirectories[1]");
    }
  }

  private void write(AcpSession session, String name) {
    Call turn = session.prompt("write");
    model
        .next()
        .call(
            ToolUse.of("write_file", "path", library.resolve(name + "-file"), "content", "text"),
            ToolUse.of(
                "run_command", "command", "echo text > " + library.resolve(name + "-command")));
    model.next().say("done");
    turn.result();
  }
}
