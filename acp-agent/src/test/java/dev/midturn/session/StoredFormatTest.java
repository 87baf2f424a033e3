package dev.midturn.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.midturn.checkpoint.FileCheckpoints;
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
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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

  /** 0.2.0 ran: mv app server; rm gone.txt; mkdir sub; echo made > sub/made.txt. */
  @Test
  void whatVersion020RecordedCanBeUndoneAndItsIgnoredFilesSurvive() throws Exception {
    StoredSession stored = install("format-2.db");
    folder = folder.toRealPath();
    moveSession(folder);
    write("a.txt", "new\n");
    write("server/main", "code\n");
    write("sub/made.txt", "made\n");
    write("server/uploads/photo", "photo\n");

    try (Rig rig =
        new Rig(
            folder,
            stored.id(),
            SessionConfig.DEFAULT,
            UnaryOperator.identity(),
            new FileCheckpoints(folder.resolve("data"), System.getenv()))) {
      Rewound undone = rig.session.rewind(rig.session.rewindPoints().get(0).messageId(), true);
      assertThat(undone.restored()).containsExactly("a.txt", "app/main", "gone.txt");
      assertThat(undone.removed()).containsExactly("server/main");
      assertThat(undone.leftAlone()).containsExactly("server/uploads/photo", "sub/made.txt");
      assertThat(folder.resolve("a.txt")).hasContent("old");
      rig.session.redo();
      assertThat(folder.resolve("a.txt")).hasContent("new");
    }
  }

  /** Makes {@code workspace} that of the stored session and of its snapshots. */
  private void moveSession(Path workspace) throws Exception {
    try (Connection db =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("data/midturn.db"));
        PreparedStatement update = db.prepareStatement("UPDATE session SET workspace = ?");
        PreparedStatement dates = db.prepareStatement("UPDATE journal SET at = ?")) {
      update.setString(1, workspace.toString());
      update.executeUpdate();
      // Then all that the test writes is older than the command, and so only became visible.
      dates.setLong(1, Instant.now().plusSeconds(3600).toEpochMilli());
      dates.executeUpdate();
    }
    Path snapshots =
        Files.createDirectory(folder.resolve("data/checkpoints"))
            .resolve(UUID.nameUUIDFromBytes(workspace.toString().getBytes(UTF_8)).toString());
    try (FileSystem zip =
            FileSystems.newFileSystem(Path.of("src/test/resources/stores/format-2-snapshots.zip"));
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.toList()) {
        Files.copy(entry, Path.of(snapshots + entry.toString()));
      }
    }
    Files.writeString(snapshots.resolve("work-tree"), workspace.toString());
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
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
