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
    description = "List stored sessions, latest first; or export or delete one.",
    subcommands = {SessionsCommand.Export.class, SessionsCommand.Delete.class})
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
        System.out.println(
            Json.write(
                all.stream()
                    .map(
                        it ->
                            new Row(
                                it.id(),
                                it.workspace().toString(),
                                it.title(),
                                it.updatedAt().toString(),
                                it.openTurn(),
                                sessions.pendingCount(it.id()),
                                sessions.stateOf(it)))
                    .toList()));
      } else if (all.isEmpty()) {
        System.out.println("No sessions yet");
      } else {
        all.forEach(
            it ->
                System.out.printf(
                    "%-7s  %3d pending  %s%n",
                    Json.nameOf(sessions.stateOf(it)),
                    sessions.pendingCount(it.id()),
                    Printable.of(StoredSessions.describe(it))));
      }
    }
  }

  @Command(name = "export", description = "Print a session's conversation.")
  static final class Export implements Runnable {
    @Parameters(paramLabel = "ID")
    private String id = "";

    @Option(names = "--html", description = "As one web page, in place of Markdown.")
    private boolean html;

    @Override
    public void run() {
      try (SessionHost host = Midturn.fromUserSettings().open()) {
        ExportFormat format = html ? ExportFormat.HTML : ExportFormat.MARKDOWN;
        System.out.print(
            Printable.of(
                TranscriptExport.of(host, new SessionId(id), format).replace("\r\n", "\n")));
      }
    }
  }

  @Command(name = "delete", description = "Delete a session, with its history and its checkpoints.")
  static final class Delete implements Runnable {
    @Parameters(paramLabel = "ID")
    private String id = "";

    @Override
    public void run() {
      SessionId session = new SessionId(id);
      try (SessionHost host = Midturn.fromUserSettings().open()) {
        boolean stored = host.stored(session).isPresent();
        host.delete(session); // This also finishes a deletion that was cut short.
        if (!stored) {
          throw Refusal.unknownSession(session);
        }
      }
      System.out.println("Deleted " + session);
    }
  }
}
