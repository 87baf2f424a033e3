package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.Edit;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changing what waits. */
class QueueEditTest {
  @TempDir Path folder;
  private Rig rig;
  private Rig.Asked first;

  @BeforeEach
  void startATurn() {
    rig = new Rig(folder);
    rig.session.send("start");
    first = rig.asked();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theModelSeesOneVersionAndARetryOfTheFirstGetsTheCurrentReceipt() {
    Submission typo = Submission.followUp("use tbas");
    Input accepted = rig.session.submit(typo);
    Input edited = rig.session.edit(Edit.of(accepted).withText("use tabs").withMode(Mode.STEER));
    assertThat(edited.revision()).isGreaterThan(accepted.revision());
    assertThat(rig.session.submit(typo)).isEqualTo(edited);
    assertRefused(Edit.of(accepted).withText("stale"), Refusal.Reason.INPUT_CONFLICT);
    first.call("look", "{}");
    assertThat(rig.asked().shape()).containsExactly("start", "assistant", "tool", "use tabs");
    assertRefused(Edit.of(edited).withText("late"), Refusal.Reason.ALREADY_CONSUMED);
    assertThat(rig.session.submit(typo).state()).isEqualTo(Input.State.CONSUMED);
  }

  @Test
  void parkedInputIsEditedAndMovedByItsPlace() {
    Stream.of("a", "b", "c").forEach(text -> rig.session.submit(Submission.followUp(text)));
    rig.session.cancel();
    rig.ended();
    rig.session.send("/queue move 3 1");
    rig.session.send("/queue edit 2 first line\n  second line");
    rig.session.send("/queue drop 3");
    rig.session.send("/queue now 9");
    assertThat(rig.notices()).last().asString().startsWith("Not changed");
    assertThat(rig.session.queue().inputs())
        .map(Input::text)
        .containsExactly("c", "first line\n  second line");
    rig.session.send("/queue resume");
    assertThat(rig.asked().shape()).endsWith("c");
  }

  @Test
  void wordsNeverBecomeACommandNorACommandWords() {
    Input words = rig.session.submit(typed("ls"));
    assertThat(rig.session.edit(Edit.of(words).withText("!ls")).isShell()).isFalse();
    assertRefused(Edit.of(rig.session.submit(typed("!ls"))).withText("ls"), Refusal.Reason.INVALID);
  }

  @Test
  void anApprovalOfACommandsOldTextDoesNotRunEitherText() throws InterruptedException {
    rig.session.setApproval(ApprovalPolicy.ASK);
    BlockingQueue<ToolRow> questions = new LinkedBlockingQueue<>();
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked) {
            questions.add(asked.row());
          }
        });
    Input command = rig.session.submit(typed("!old"));
    first.say("done");
    ToolRow old = questions.take();
    rig.session.edit(Edit.of(command).withText("!new"));
    rig.session.answer(old.id(), Decision.ALLOW_ONCE);
    ToolRow edited = questions.take();
    assertThat(rig.commandsRun).isEmpty();
    rig.session.answer(edited.id(), Decision.ALLOW_ONCE);
    rig.ended();
    assertThat(rig.commandsRun).containsExactly(Rig.argumentsOf("new"));
  }

  private static Submission typed(String text) {
    return new Submission(
        InputId.random(), null, Mode.STEER, ContentBlock.text(text), Submission.Reading.TYPED);
  }

  private void assertRefused(Edit edit, Refusal.Reason reason) {
    assertThatThrownBy(() -> rig.session.edit(edit))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
  }
}
