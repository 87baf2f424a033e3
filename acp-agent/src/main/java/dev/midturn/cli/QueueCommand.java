package dev.midturn.cli;

import dev.midturn.dialect.MidturnShapes;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.port.Printable;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(name = "queue", description = "List a session's pending input, or discard it.")
final class QueueCommand implements Callable<Integer> {
  @Option(
      names = "--session",
      paramLabel = "ID",
      scope = ScopeType.INHERIT,
      description = "The session (default: the current one of this folder).")
  private @Nullable String session;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    return withInbox(
        inbox -> {
          InputQueue queue = inbox.queue();
          String parked =
              queue.parkedCount() == 0
                  ? ""
                  : queue.parkedCount() + " parked; /queue resume in the session delivers them\n";
          print(
              MidturnShapes.queue(queue),
              queue.inputs().isEmpty() ? "The queue is empty\n" : queue.listing() + parked);
        });
  }

  @Command(name = "drop", description = "Discard one input.")
  int drop(@Parameters(paramLabel = "ID") String id) throws IOException {
    return withInbox(
        inbox -> {
          Input dropped = inbox.drop(new InputId(id));
          print(MidturnShapes.receipt(dropped), "Discarded " + id + ": " + dropped.text() + "\n");
        });
  }

  @Command(name = "clear", description = "Discard all pending input, and print it.")
  int clear() throws IOException {
    return withInbox(
        inbox -> {
          InputQueue removed = inbox.clear();
          print(
              MidturnShapes.queue(removed),
              removed.inputs().isEmpty()
                  ? "Nothing was pending\n"
                  : "Discarded:\n" + removed.listing());
        });
  }

  private int withInbox(Consumer<Inbox> action) throws IOException {
    try (StoredSessions sessions = new StoredSessions()) {
      action.accept(
          sessions.inbox(session == null ? sessions.currentHere() : new SessionId(session)));
      return 0;
    }
  }

  private void print(Record shape, String text) {
    System.out.print(json ? Json.write(shape) + "\n" : Printable.of(text));
  }
}
