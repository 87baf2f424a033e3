package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.midturn.history.Goal;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.store.SqliteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Stores written by released versions open whole. The files never change: a new format gets a new
 * one. Each was left by an agent that was killed during a turn.
 */
class StoredFormatTest {
  @TempDir Path folder;

  @Test
  void format1OpensWholeAndGoesOn() throws IOException {
    StoredSession stored = install("format-1.db");
    assertThat(stored.title()).startsWith("start é😀");
    assertThat(stored.preferences().followUp()).isEqualTo(Preferences.Pace.ALL);
    assertThat(stored.spending().usage().totalTokens()).isEqualTo(440);
    assertThat(stored.goal()).isEqualTo(new Goal("a goal", Goal.State.PAUSED, 5000L, 0, 0));

    try (Rig rig = new Rig(folder, stored.id(), SessionConfig.DEFAULT, UnaryOperator.identity())) {
      assertThat(rig.replayed())
          .containsExactly(
              "start é😀\n[image]\n[file:///a]\n[file:///b]",
              "a steer",
              "!echo ran",
              "/goal --tokens 5000 a goal",
              "last",
              "!touch started; sleep 60");
      assertThat(replay(rig))
          .contains(
              new Event.ThoughtDelta(new MessageId("msg_2"), "a thought"),
              new Event.PlanChanged(
                  List.of(
                      new PlanEntry(
                          "a step", PlanEntry.Priority.MEDIUM, PlanEntry.Status.PENDING))))
          .anyMatch(
              body ->
                  body instanceof Event.ToolFinished it
                      && it.row()
                          .preview()
                          .content()
                          .contains(new ToolCallContent.Diff("/project/a.txt", "old\n", "new\n")));
      assertThat(
              rig.store.<List<Input>>read(tables -> tables.inputs().changedSince(stored.id(), 0)))
          .extracting(Input::text, Input::stage, Input::endedBy)
          .containsExactly(
              tuple("a steer", Input.Stage.CONSUMED, null),
              tuple("!echo ran", Input.Stage.CONSUMED, null),
              tuple("never mind", Input.Stage.DROPPED, null),
              tuple("kept", Input.Stage.PARKED, null),
              tuple("strict", Input.Stage.EXPIRED, EndReason.ABORTED_STREAMING),
              tuple("!touch started; sleep 60", Input.Stage.CONSUMED, null),
              tuple("behind it", Input.Stage.PARKED, null));

      rig.session.send("/queue resume");
      assertThat(rig.asked().shape()).endsWith("kept").first().asString().contains("THE SUMMARY");
      assertThat(rig.commandsRun).isEmpty();
    }
  }

  @Test
  void format2OpensWholeAndGoesOn() throws IOException {
    StoredSession stored = install("format-2.db");
    assertThat(stored.title()).isEqualTo("start é😀");

    try (Rig rig = new Rig(folder, stored.id(), SessionConfig.DEFAULT, UnaryOperator.identity())) {
      assertThat(rig.replayed()).containsExactly("start é😀", "move", "last");
      rig.session.send("/queue resume");
      assertThat(rig.asked().shape()).endsWith("last", "kept");
    }
  }

  /** Makes a copy of {@code fixture} the store, and returns its session. */
  private StoredSession install(String fixture) throws IOException {
    Files.copy(
        Path.of("src/test/resources/stores", fixture),
        Files.createDirectory(folder.resolve("data")).resolve("midturn.db"));
    try (Store store = new SqliteStore(folder.resolve("data"), Path.of("target", "native"))) {
      return store.read(tables -> tables.sessions().list(null, null, 2)).get(0);
    }
  }

  private static List<Event.Body> replay(Rig rig) {
    List<Event.Body> events = new ArrayList<>();
    rig.host.replay(rig.session.id(), event -> events.add(event.body()));
    return events;
  }
}
