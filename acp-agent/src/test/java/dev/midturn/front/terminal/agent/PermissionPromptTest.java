package dev.midturn.front.terminal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.editor.InputHistory;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Key.Action;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys carry the time at which they were read, so these tests choose it and need not wait. */
class PermissionPromptTest {
  private static final long SECOND = 1_000_000_000L;

  private final TranscriptView transcript = new TranscriptView(() -> 80);
  private final InputEditor editor = new InputEditor(new InputHistory(Path.of("no-history")));
  private final PermissionPrompt permission = new PermissionPrompt(transcript, editor);
  private final long beforeQuestion = System.nanoTime();
  private final CompletableFuture<Permission.Response> answer = ask("first");

  private CompletableFuture<Permission.Response> ask(String id) {
    var row =
        new SessionUpdate.ToolCallFields(
            new ToolCallId(id), id, ToolKind.EXECUTE, null, null, null);
    var options =
        List.of(
            new Permission.Option("yes", "Allow", Permission.Kind.ALLOW_ONCE),
            new Permission.Option("always", "Always", Permission.Kind.ALLOW_ALWAYS));
    var question =
        new PermissionPrompt.Question(
            new Permission.Request(new SessionId("1_1"), row, options), new CompletableFuture<>());
    permission.ask(question);
    permission.advance(80, false);
    return question.answer();
  }

  @Test
  void keysFromBeforeItAppearedOrRightAfterDoNotAnswer() {
    permission.press(new Key(Action.ENTER, "", beforeQuestion));
    permission.press(new Key(Action.ENTER, "", beforeQuestion + SECOND / 4));
    boolean taken = permission.press(new Key(Action.TEXT, "1", beforeQuestion + SECOND / 4));
    permission.switchFocus(new Key(Action.SWITCH_FOCUS, "", beforeQuestion));

    assertThat(answer).isNotDone();
    assertThat(taken).isFalse();
    assertThat(permission.isFocused()).isFalse();
  }

  @Test
  void anEnterThatIsHeldDownDoesNotAnswerTheNextQuestion() {
    permission.press(new Key(Action.ENTER, "", System.nanoTime() + SECOND));
    assertThat(answer)
        .isCompletedWithValue(new Permission.Response(new Permission.Outcome.Selected("yes")));

    long start = System.nanoTime();
    CompletableFuture<Permission.Response> next = ask("second");
    for (int repeat = 0; repeat < 100; repeat++) {
      permission.press(new Key(Action.ENTER, "", start + repeat * SECOND / 30));
    }
    assertThat(next).isNotDone();
  }

  /** The outcome "cancelled" would tell the agent that the whole turn is being cancelled. */
  @Test
  void aWithdrawnQuestionGetsNoOutcome() {
    transcript.show(
        new SessionUpdate.ToolCallUpdate(
            new ToolCallId("first"), null, null, SessionUpdate.ToolStatus.FAILED, null));
    permission.advance(80, false);

    assertThat(answer).isCancelled();
    assertThat(permission.rows(80)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 more points", "1. Use tabs", "12", "22", "2nd try", "yes", " 1"})
  void aSentenceWithEnterApprovesNothingAndReachesTheEditorWhole(String sentence) {
    type(sentence + "\n");

    assertThat(answer).isNotDone();
    assertThat(editor.text()).isEqualTo(sentence);
  }

  @Test
  void aNumberPicksAnOptionAndEnterGivesIt() {
    type("2");
    assertThat(answer).isNotDone();

    type("\n");
    permission.advance(80, false);
    assertThat(answer)
        .isCompletedWithValue(new Permission.Response(new Permission.Outcome.Selected("always")));
    assertThat(editor.text()).isEmpty();
  }

  @Test
  void aNumberTypedAtAWithdrawnQuestionDoesNotAnswerTheNext() {
    type("2");
    permission.withdrawal().run();
    CompletableFuture<Permission.Response> next = ask("second");
    type("\n");

    assertThat(next).isNotDone();
    assertThat(editor.text()).isEqualTo("2");
  }

  /** Types once the question has stood for a second. */
  private void type(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      Key key =
          new Key(
              c == '\n' ? Action.ENTER : Action.TEXT,
              c == '\n' ? "" : String.valueOf(c),
              System.nanoTime() + SECOND);
      if (!permission.isFocused() || !permission.press(key)) {
        editor.edit(key);
      }
    }
  }
}
