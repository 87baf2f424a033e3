package dev.midturn.cli;

import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Printable;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.WriteNull;
import dev.midturn.session.SessionStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "sessions", description = "List stored sessions, latest first.")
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
}
