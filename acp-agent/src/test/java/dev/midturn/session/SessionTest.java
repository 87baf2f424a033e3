package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Tables;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The races and failures that cannot be staged from outside the process. */
class SessionTest {
  /** A store whose writes can be made to fail. */
  private record Faulty(Store real, AtomicBoolean failing) implements Store {
    @Override
    public void eraseRemains() {
      real.eraseRemains();
    }

    @Override
    public <T> T read(Function<Tables, T> work) {
      return real.read(work);
    }

    @Override
    public <T> T write(Function<Tables, T> work) {
      if (failing.get()) {
        throw new Refusal(Refusal.Reason.STORE_UNAVAILABLE, "disk full");
      }
      return real.write(work);
    }

    @Override
    public <T> T writeUnsynced(Function<Tables, T> work) {
      return write(work);
    }

    @Override
    public boolean owns(SessionId id) {
      return real.owns(id);
    }

    @Override
    public void release(SessionId id) {
      real.release(id);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private final AtomicBoolean failing = new AtomicBoolean();
  private final BlockingQueue<ToolCallId> questions = new LinkedBlockingQueue<>();
  private Rig rig;

  @TempDir Path folder;

  @BeforeEach
  void open() {
    open(null, SessionConfig.DEFAULT);
  }

  private void open(SessionId id, SessionConfig config) {
    rig = new Rig(folder, id, config, store -> new Faulty(store, failing));
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked) {
            questions.add(asked.row().id());
          }
        });
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aTurnWhoseEndCouldNotBeStoredTakesNoInputAndLeaksNoneIntoTheNext() {
    rig.session.send("start");
    Rig.Asked asked = rig.asked();
    rig.session.submit(Submission.steer("kept"));
    failing.set(true);
    asked.say("unsaved");
    assertThat(rig.ended().error()).isEqualTo("disk full");

    failing.set(false);
    assertThatThrownBy(() -> rig.session.submit(Submission.steer("late")))
        .hasMessageContaining("No turn is running");
    rig.session.send("again");
    assertThat(rig.asked().shape()).containsExactly("start", "again");
    assertThat(rig.session.queue().inputs()).singleElement().matches(Input::isParked);
  }

  @Test
  void aPromptThatCouldNotEnterHistoryKeepsItsPlace() {
    rig.session.inOrder(
        () -> {
          rig.session.send("first");
          return failing.getAndSet(true);
        });
    assertThat(rig.ended().reason()).isEqualTo(EndReason.INTERNAL_ERROR);

    failing.set(false);
    rig.session.send("second");
    assertThat(rig.asked().shape()).containsExactly("first", "second");
  }

  @Test
  void aCallWhoseResultCouldNotBeStoredIsSettledAndNotRunAgain() throws InterruptedException {
    rig.session.send("start");
    rig.asked().call(Tool.SHELL, "{}");
    ToolCallId question = questions.take();
    rig.duringCommand = arguments -> failing.set(true);
    rig.session.answer(question, Decision.ALLOW_ONCE);
    rig.ended();

    failing.set(false);
    rig.session.send("again");
    assertThat(rig.asked().shape()).containsExactly("start", "assistant", "tool", "again");
    assertThat(rig.commandsRun).hasSize(1);
    assertThat(rig.notices()).anyMatch(notice -> notice.contains("side effects"));
  }

  @Test
  void aPromptBehindACancelSurvivesACrashBeforeItRuns() throws InterruptedException {
    rig.session.send("start");
    rig.asked().call(Tool.SHELL, "{}");
    questions.take();
    rig.session.inOrder(
        () -> {
          rig.session.cancel();
          Turn behind = rig.session.send("behind");
          rig.store.close();
          return behind;
        });
    rig.close();

    open(rig.session.id(), SessionConfig.DEFAULT);
    rig.session.send("/queue resume");
    assertThat(rig.asked().shape()).containsExactly("start", "assistant", "tool", "behind");
  }

  @Test
  void anInterruptWhoseBacklogIsDroppedIsACancel() {
    rig.session.send("start");
    rig.asked();
    rig.session.submit(Submission.followUp("never mind"));
    rig.session.inOrder(
        () -> {
          assertThat(rig.session.interrupt(true, null)).isTrue();
          return rig.session.clear();
        });
    assertThat(rig.ended().reason()).isEqualTo(EndReason.ABORTED_STREAMING);
  }

  @Test
  void aListenerMaySteerAndAllListenersStillHearOneOrder() {
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta delta && delta.text().equals("oops")) {
            rig.session.submit(Submission.steer("fix it"));
          }
        });
    List<Long> heardLater = new CopyOnWriteArrayList<>();
    rig.session.subscribe(event -> heardLater.add(event.seq()));
    rig.session.send("start");
    rig.asked().say("oops");

    assertThat(rig.asked().shape()).containsExactly("start", "assistant", "fix it");
    assertThat(heardLater).isEqualTo(rig.events.stream().map(Event::seq).toList()).isSorted();
  }

  @Test
  void aLateListenerHearsHistoryThenTheStepSoFarThenTheRest() {
    rig.session.send("start");
    rig.asked().call("look", "{}");
    Rig.Asked second = rig.asked();
    second.listener().text("one ");
    List<String> heard = new CopyOnWriteArrayList<>();
    rig.session.replayAndSubscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta delta) {
            heard.add(delta.text());
          } else if (event.isReplayed()) {
            heard.add(event.body().getClass().getSimpleName());
          }
        });
    second.listener().text("two");
    assertThat(heard)
        .containsExactly(
            "UserMessage", "ResponseSaved", "ToolProposed", "ToolFinished", "one ", "two");
  }

  @Test
  void alwaysCoversItsScopeOnlyAndEndsWhenThePolicyIsSet() throws InterruptedException {
    rig.session.send("start");
    rig.asked().call(Tool.SHELL, "{\"a\":1}");
    rig.session.answer(questions.take(), Decision.ALLOW_ALWAYS);
    rig.asked().call(Tool.SHELL, "{\"a\":1}");
    rig.asked().call(Tool.SHELL, "{\"a\":2}");
    rig.session.answer(questions.take(), Decision.DENY);
    rig.session.setApproval(ApprovalPolicy.ASK);
    rig.asked().call(Tool.SHELL, "{\"a\":1}");
    rig.session.answer(questions.take(), Decision.DENY);
    rig.asked();
    assertThat(rig.commandsRun).containsExactly("{\"a\":1}", "{\"a\":1}");
  }

  @Test
  void aQuestionThatNobodyAnswersIsDenied() throws InterruptedException {
    rig.close();
    open(null, SessionConfig.DEFAULT.withPermissionTimeout(Duration.ofMillis(1)));
    rig.session.send("start");
    rig.asked().call(Tool.SHELL, "{}");
    assertThat(rig.asked().request().messages()).last().asString().contains("Denied");
    assertThat(rig.session.answer(questions.take(), Decision.ALLOW_ONCE)).isFalse();
    assertThat(rig.commandsRun).isEmpty();
  }

  @Test
  void aModelThatIsCutOffTwiceInsideACallEndsTheTurn() {
    rig.session.send("start");
    rig.asked().respond(Model.Finish.LENGTH, new Message.Call("a", Tool.SHELL, "{}", "cut short"));
    rig.asked().respond(Model.Finish.LENGTH, new Message.Call("b", Tool.SHELL, "{}", "cut short"));
    assertThat(rig.ended().reason()).isEqualTo(EndReason.OUTPUT_LIMIT);
    assertThat(rig.commandsRun).isEmpty();
  }
}
