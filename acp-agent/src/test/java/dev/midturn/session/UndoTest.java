package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.checkpoint.GitCheckpoints;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Going back, with real checkpoints. The scripted command NAME adds a line to the file NAME. */
class UndoTest {
  @TempDir Path folder;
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

    assertThat(rig.session.undo())
        .isEqualTo(
            new Rewound(ContentBlock.text("a steer"), List.of(), List.of("b"), List.of(), null));
    rig.session.send("/undo");
    assertThat(rig.notices())
        .last()
        .asString()
        .containsSubsequence("two", "Restored", "a", "outside the workspace");
    assertThat(rig.replayed()).containsExactly("one");
    assertThat(folder.resolve("a")).hasContent("line");

    rig.session.send("/redo");
    rig.session.send("/redo");
    assertThat(rig.replayed()).containsExactly("one", "two", "a steer");
    assertThat(folder.resolve("b")).exists();
    rig.session.send("/redo");
    assertThat(rig.notices()).endsWith("There is nothing to redo.");
  }

  @Test
  void theModelForgetsWhatWasUndoneAlsoAfterARestartAndANewMessageEndsRedo() {
    work("one", "a");
    work("two", "a");
    work("/compact");
    rig.crash();
    open(rig.session.id());
    rig.session.send("/rewind 2");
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
  void whatTheUserWritesDuringAResponseOrAQuestionIsNotTheAgents() {
    rig.session.setApproval(ApprovalPolicy.ASK);
    AtomicReference<ToolCallId> question = new AtomicReference<>();
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked
              && question.getAndSet(asked.row().id()) == null) {
            rig.session.answer(asked.row().id(), Decision.ALLOW_ONCE);
          } else if (event.body() instanceof Event.ChangesEnded
              && rig.session.isAsking(question.get())) {
            addLine("while asked");
            rig.session.answer(question.get(), Decision.ALLOW_ONCE);
          }
        });
    rig.session.send("one");
    rig.asked().run("a", "b");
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
  void aCommandOfTheUsersAndOneThatWasCancelledOrKilledAreCovered() {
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
    rig.session.send("/rewind");
    assertThat(rig.notices()).last().asString().contains("1. one");
    rig.session.send("/rewind 1 --keep-files");
    assertThat(rig.replayed()).isEmpty();
    assertThat(folder.resolve("a")).exists();
  }

  @Test
  void withoutCheckpointsWorkGoesOnAndUndoSaysWhatItCouldNotDo() throws IOException {
    Files.writeString(folder.resolve("data/checkpoints"), "in the way");
    work("one", "a");
    assertThat(rig.notices()).singleElement().asString().startsWith("`/undo` cannot cover");
    assertThat(rig.session.undo().problem()).contains("not recorded");
  }

  @Test
  void deletingTheSessionDeletesItsCheckpoints() {
    work("one", "a");
    assertThat(folder.resolve("data/checkpoints")).isDirectoryContaining(Files::isDirectory);
    rig.host.delete(rig.session.id());
    assertThat(folder.resolve("data/checkpoints")).isDirectoryNotContaining(Files::isDirectory);
  }

  private void open(SessionId stored) {
    rig =
        new Rig(
            folder,
            stored,
            SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL),
            UnaryOperator.identity(),
            new GitCheckpoints(folder.resolve("data"), System.getenv()));
    rig.duringCommand =
        arguments -> addLine(Json.parse(arguments).getAsJsonObject().get("command").getAsString());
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
