package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.Edit;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under the default policy, only a {@code !} typed in the local terminal runs as the user. */
class UsersCommandTest {
  @TempDir Path folder;

  @Test
  void typedInTheTerminalItLeavesTheSandboxUnasked() {
    try (Rig rig = rig(SessionConfig.DEFAULT.atLocalTerminal())) {
      rig.session.send("!first");
      rig.ended();
      rig.session.send("start");
      Rig.Asked asked = rig.asked();
      rig.session.submit(typed("!second"));
      asked.say("ok");
      rig.ended();

      assertThat(rig.commandsRun)
          .hasSize(2)
          .allMatch(call -> call.contains("\"outside_sandbox\":true"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "another process",
        "an editor",
        "the policy ask",
        "after a drop",
        "edited outside"
      })
  void otherwiseItIsTreatedLikeTheModels(String way) {
    SessionConfig terminal = SessionConfig.DEFAULT.atLocalTerminal();
    SessionConfig config =
        switch (way) {
          case "an editor" -> SessionConfig.DEFAULT;
          case "the policy ask" -> terminal.withApproval(ApprovalPolicy.ASK);
          default -> terminal;
        };
    try (Rig rig = rig(config)) {
      List<String> questions = new CopyOnWriteArrayList<>();
      rig.session.subscribe(
          event -> {
            if (event.body() instanceof Event.PermissionAsked question) {
              questions.add(question.row().arguments());
              rig.session.answer(question.row().id(), Decision.DENY);
            }
          });
      rig.session.send("start");
      Rig.Asked asked = rig.asked();
      Inbox outside = rig.host.inbox(rig.session.id());
      Input unused =
          switch (way) {
            case "another process" -> outside.submit(typed("!ls"));
            case "after a drop" -> {
              rig.session.drop(rig.session.submit(typed("!ls")).id());
              yield outside.submit(typed("!ls"));
            }
            case "edited outside" ->
                outside.edit(Edit.of(rig.session.submit(typed("!pwd"))).withText("!ls"));
            default -> rig.session.submit(typed("!ls"));
          };
      asked.say("ok");
      rig.ended();

      assertThat(questions).containsExactly("{\"command\":\"ls\"}");
      assertThat(rig.commandsRun).isEmpty();
    }
  }

  private Rig rig(SessionConfig config) {
    return new Rig(folder, null, config, UnaryOperator.identity());
  }

  private static Submission typed(String text) {
    return new Submission(
        InputId.random(), null, Mode.FOLLOW_UP, ContentBlock.text(text), Submission.Reading.TYPED);
  }
}
