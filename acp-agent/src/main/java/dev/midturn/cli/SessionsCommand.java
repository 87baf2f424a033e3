package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.front.shared.TranscriptExport;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Printable;
import dev.midturn.protocol.dialect.MidturnInput.ExportFormat;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.WriteNull;
import dev.midturn.session.SessionHost;
import dev.midturn.session.SessionStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sessions",
    description = "List stored sessions, latest first; or export or delete one.")
final class SessionsCommand implements Runnable {
  private record Row(
      SessionId sessionId,
      String cwd,
      @WriteNull @Nullable String title,
      String updatedAt,
      @WriteNull @Nullable TurnId turnId,
      int pending,
      SessionStatus.State state) {}

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    try (StoredSessions sessions = new StoredSessions()) {
      List<StoredSession> all = sessions.all();
      if (json) {
        System.out.println(Json.write(all.stream().map(it -> row(it, sessions)).toList()));
        return;
      } else if (all.isEmpty()) {
        Stdout.say("No sessions yet");
      }
      for (StoredSession it : all) {
        String state = Json.nameOf(sessions.stateOf(it));
        Stdout.say(
            "%-7s  %3d pending  %s"
                .formatted(state, sessions.pendingCount(it.id()), StoredSessions.describe(it)));
      }
    }
  }

  @Command(
      name = "export",
      mixinStandardHelpOptions = true,
      description = "Print a session's conversation.")
  void export(
      @Parameters(paramLabel = "ID") String id,
      @Option(names = "--html", description = "As one web page, in place of Markdown.")
          boolean html) {
    try (SessionHost host = Midturn.fromUserSettings().open()) {
      ExportFormat format = html ? ExportFormat.HTML : ExportFormat.MARKDOWN;
      System.out.print(
          Printable.of(TranscriptExport.of(host, new SessionId(id), format).replace("\r\n", "\n")));
    }
  }

  @Command(
      name = "delete",
      mixinStandardHelpOptions = true,
      description = "Delete a session, with its history and its checkpoints.")
  void delete(@Parameters(paramLabel = "ID") String id) {
    SessionId session = new SessionId(id);
    try (SessionHost host = Midturn.fromUserSettings().open()) {
      boolean stored = host.stored(session).isPresent();
      host.delete(session); // This also finishes a deletion that was cut short.
      if (!stored) {
        throw Refusal.unknownSession(session);
      }
    }
    Stdout.say("Deleted " + session);
  }

  private static Row row(StoredSession it, StoredSessions sessions) {
    return new Row(
        it.id(),
        it.workspace().toString(),
        it.title(),
        it.updatedAt().toString(),
        it.openTurn(),
        sessions.pendingCount(it.id()),
        sessions.stateOf(it));
  }
}
