package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import dev.midturn.checkpoint.FileCheckpoints;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Jobs;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Going back, with real checkpoints. The scripted command NAME adds a line to the file NAME. */
class UndoTest {
  @TempDir Path folder;
  private final Semaphore recordingsEnded = new Semaphore(0);
  private final AtomicBoolean jobRuns = new AtomicBoolean();
  private volatile Runnable beforeCarryingOut = () -> {};
  private Rig rig;

  @BeforeEach
  void open() {
    open(null);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void undoStepsBackThroughSteersAndPromptsAndRedoReturns() {
    work("one", "a");
    rig.session.send("two");
    Rig.Asked asked = rig.asked();
    rig.session.submit(Submission.steer("a steer"));
    asked.run("a");
    rig.asked().run("b");
    rig.asked().say("done");
    rig.ended();

    Rewound undone = rig.session.undo();
    assertThat(undone.handedBack()).isEqualTo(ContentBlock.text("a steer"));
    assertThat(undone.removed()).containsExactly("b");
    command("/undo");
    assertThat(rig.notices())
        .last()
        .asString()
        .containsSubsequence("two", "Restored", "a", "outside the workspace");
    assertThat(rig.replayed()).containsExactly("one");
    assertThat(folder.resolve("a")).hasContent("line");

    command("/redo");
    command("/redo");
    assertThat(rig.replayed()).containsExactly("one", "two", "a steer");
    assertThat(folder.resolve("b")).exists();
    command("/redo");
    assertThat(rig.notices()).endsWith("There is nothing to redo.");
  }

  @Test
  void theModelForgetsWhatWasUndoneAlsoAfterARestartAndANewMessageEndsRedo() {
    work("one", "a");
    work("two", "a");
    work("/compact");
    rig.crash();
    open(rig.session.id());
    command("/rewind 2");
    assertThat(folder.resolve("a")).hasContent("line");
    rig.session.send("three");
    assertThat(rig.asked().shape())
        .containsExactly("one", "assistant", "tool", "assistant", "three");
    assertThatThrownBy(rig.session::undo).hasMessageContaining("A turn is running");
    rig.crash();
    open(rig.session.id());
    assertThat(rig.replayed()).containsExactly("one", "three");
    assertThatThrownBy(rig.session::redo).hasMessageContaining("nothing to redo");
  }

  @Test
  void whatTheUserWritesDuringAResponseOrAQuestionIsNotTheAgents() throws Exception {
    rig.session.setApproval(ApprovalPolicy.ASK);
    BlockingQueue<ToolCallId> questions = questions();
    rig.session.send("one");
    rig.asked().run("a", "b");
    rig.session.answer(questions.take(), Decision.ALLOW_ONCE);
    ToolCallId second = questions.take();
    recordingsEnded.acquire();
    addLine("while asked");
    rig.session.answer(second, Decision.ALLOW_ONCE);
    Rig.Asked last = rig.asked();
    addLine("a");
    addLine("mine");
    last.say("done");
    rig.ended();
    Rewound undone = rig.session.undo();
    assertThat(undone.removed()).containsExactly("b");
    assertThat(undone.leftAlone()).containsExactly("a");
    assertThat(folder.resolve("mine")).exists();
  }

  @Test
  void aCommandOfTheUsersAndOneThatWasCancelledOrShutDownAreCovered() {
    work("!a");
    assertThat(rig.session.undo().removed()).containsExactly("a");
    for (boolean killed : List.of(false, true)) {
      CompletableFuture<?> written = new CompletableFuture<>();
      rig.duringCommand = rig.duringCommand.andThen(arguments -> written.complete(null));
      rig.session.send("go");
      rig.asked().run("endless");
      written.join();
      if (killed) {
        rig.crash();
        open(rig.session.id());
      } else {
        rig.session.cancel();
        rig.ended();
      }
      assertThat(rig.session.undo().removed()).containsExactly("endless");
    }
  }

  @Test
  void theConversationCanGoBackWithoutTheFiles() {
    work("one", "a");
    command("/rewind");
    assertThat(rig.notices()).last().asString().contains("1. one");
    command("/rewind 1 --keep-files");
    assertThat(rig.replayed()).isEmpty();
    assertThat(folder.resolve("a")).exists();
  }

  @Test
  void withoutCheckpointsWorkGoesOnAndUndoSaysWhatItCouldNotDo() throws IOException {
    Files.writeString(folder.resolve("data/snapshots"), "in the way");
    work("one", "a");
    assertThat(rig.notices()).singleElement().asString().startsWith("`/undo` cannot cover");
    assertThat(rig.session.undo().problem()).contains("not recorded");
  }

  @Test
  void aPersonChoosesWhatToTakeBackOfACommandsChanges() {
    work("one", "a");
    typed("/undo").ended().join();
    assertThat(rig.notices())
        .last()
        .asString()
        .containsSubsequence("Nothing", "\na\n", "`/undo --all`");
    assertThat(rig.replayed()).containsExactly("one");
    typed("/undo --edits").ended().join();
    assertThat(folder.resolve("a")).exists();
    command("/redo");
    typed("/rewind 1 --all").ended().join();
    assertThat(folder.resolve("a")).doesNotExist();
    assertThat(rig.notices()).last().asString().contains("undo-copies");
  }

  @Test
  void whileFilesAreRestoredTheSessionIsNotLockedAndPromptsWait() {
    work("one", "a");
    CompletableFuture<?> restoring = new CompletableFuture<>();
    CompletableFuture<?> mayGoOn = new CompletableFuture<>();
    beforeCarryingOut =
        () -> {
          restoring.complete(null);
          mayGoOn.join();
        };
    typed("/undo --all");
    restoring.join();

    assertThat(rig.session.queue().inputs()).isEmpty();
    assertThatThrownBy(() -> rig.session.send("refused"))
        .hasMessageContaining("An undo is running");
    typed("two");
    mayGoOn.complete(null);
    assertThat(rig.asked().shape()).containsExactly("two");
  }

  @Test
  void anUndoThatWasKilledIsAnnouncedAndCanBeFinishedOrRedone() {
    work("one", "a");
    for (String next : List.of("/redo", "/undo")) {
      beforeCarryingOut =
          () -> {
            throw new IllegalStateException("killed");
          };
      command("/undo");
      beforeCarryingOut = () -> {};
      rig.crash();
      open(rig.session.id());
      assertThat(rig.session.reminders()).singleElement().asString().contains("`/undo` again");
      typed(next).ended().join();
      assertThat(rig.replayed()).hasSize(next.equals("/redo") ? 1 : 0);
      assertThat(Files.exists(folder.resolve("a"))).isEqualTo(next.equals("/redo"));
    }
  }

  @Test
  void whatAJobDeletesAfterASteerComesBackAndTheJobIsNamed() throws IOException {
    addLine("mine");
    addLine("deleted before the next prompt");
    jobRuns.set(true);
    work("one", "a");
    Files.delete(folder.resolve("deleted before the next prompt"));
    rig.session.send("two");
    Rig.Asked asked = rig.asked();
    rig.session.submit(Submission.steer("a steer"));
    asked.run("b");
    asked = rig.asked();
    Files.delete(folder.resolve("mine"));
    asked.say("done");
    rig.ended();

    Rewound undone = rig.session.undo();
    assertThat(undone.restored()).containsExactly("mine");
    assertThat(undone.problem()).isEqualTo("job 1 (watch) is still running");
    assertThat(rig.session.undo().restored()).isEmpty();
  }

  @Test
  void allThatACommandDoesAfterASteerHasMadeItAJobIsTakenBack() {
    addLine("mine");
    CompletableFuture<Jobs.Ending> ending = new CompletableFuture<>();
    rig.toolOutput =
        Tool.Output.of("a job").continuedBy(new Jobs.Continuation(1, true, ending, () -> {}));
    rig.duringCommand = arguments -> jobRuns.set(true);
    rig.session.send("one");
    rig.asked().run("slow");
    Rig.Asked asked = rig.asked();
    addLine("mine");
    addLine("made");
    jobRuns.set(false);
    ending.complete(new Jobs.Ending(Jobs.Result.SUCCEEDED, "Done.", ""));
    recordingsEnded.acquireUninterruptibly();
    addLine("saved after the job");
    asked.say("done");
    rig.ended();

    Rewound undone = rig.session.undo();
    assertThat(undone.restored()).containsExactly("mine");
    assertThat(undone.removed()).containsExactly("made");
    assertThat(undone.leftAlone()).isEmpty();
  }

  @Test
  void aCallThatCannotBeTakenBackAsksFirst() throws Exception {
    Files.writeString(folder.resolve("data/snapshots"), "in the way");
    rig.session.setApproval(ApprovalPolicy.AUTO);
    BlockingQueue<ToolCallId> questions = questions();
    rig.session.send("one");
    rig.asked().run("sandboxed a", "sandboxed b", "sandboxed c");
    rig.session.answer(questions.take(), Decision.DENY);
    rig.session.answer(questions.take(), Decision.ALLOW_ALWAYS);
    assertThat(rig.asked().results()).hasSize(3).first().asString().startsWith("Denied");
    assertThat(rig.commandsRun).hasSize(2);
  }

  @Test
  void deletingTheSessionDeletesItsCheckpoints() {
    work("one", "a");
    assertThat(folder.resolve("data/snapshots/workspaces"))
        .isDirectoryContaining(Files::isDirectory);
    rig.host.delete(rig.session.id());
    assertThat(folder.resolve("data/snapshots/workspaces"))
        .isDirectoryNotContaining(Files::isDirectory);
  }

  private void open(SessionId stored) {
    rig =
        new Rig(
            folder,
            stored,
            SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL),
            UnaryOperator.identity(),
            watched(new FileCheckpoints(folder.resolve("data"), System.getenv())));
    rig.jobs = () -> List.of(new Jobs.Job(1, "watch", jobRuns.get(), ""));
    rig.duringCommand =
        arguments -> addLine(Json.parse(arguments).getAsJsonObject().get("command").getAsString());
  }

  private Checkpoints.Keeper watched(Checkpoints.Keeper real) {
    Checkpoints.Keeper keeper = mock(Checkpoints.Keeper.class, delegatesTo(real));
    doAnswer(
            opening ->
                watched(real.open(opening.getArgument(0), opening.getArgument(1), List.of())))
        .when(keeper)
        .open(any(), any(), any());
    return keeper;
  }

  private Checkpoints watched(Checkpoints real) {
    return mock(
        Checkpoints.class,
        call -> {
          if (call.getMethod().getName().equals("carryOut")) {
            beforeCarryingOut.run();
          }
          Object result = delegatesTo(real).answer(call);
          if (call.getMethod().getName().equals("end")) {
            recordingsEnded.release();
          }
          return result;
        });
  }

  private BlockingQueue<ToolCallId> questions() {
    BlockingQueue<ToolCallId> questions = new LinkedBlockingQueue<>();
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked) {
            questions.add(asked.row().id());
          }
        });
    return questions;
  }

  /** Sends a slash command as a program does. */
  private void command(String text) {
    rig.session.send(text).outcome().join();
  }

  /** Sends a prompt as a person in an editor does. */
  private Posting typed(String text) {
    return rig.session.post(ContentBlock.text(text), null, InputId.random());
  }

  private void work(String prompt, String... commands) {
    rig.session.send(prompt);
    if (commands.length > 0) {
      rig.asked().run(commands);
    }
    if (!prompt.startsWith("!")) {
      rig.asked().say("done");
    }
    rig.ended();
  }

  private void addLine(String file) {
    try {
      Files.writeString(
          folder.resolve(file), "line\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
