package dev.midturn.cli;

import dev.midturn.config.ConfigException;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.TypedEdit;
import dev.midturn.port.Printable;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "queue", description = "List, change or discard a session's pending input.")
final class QueueCommand implements Runnable {
  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "The session (default: the current one of this folder).")
  private @Nullable String session;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Parameters(
      arity = "0..*",
      hideParamSyntax = true,
      paramLabel = "[ACTION]",
      description = "drop N | clear | " + TypedEdit.USAGE + ". N is a place in the list, or an id.")
  private List<String> action = List.of();

  @Override
  public void run() {
    try (StoredSessions sessions = new StoredSessions()) {
      Inbox inbox =
          sessions.inbox(session == null ? sessions.currentHere() : new SessionId(session));
      if (action.isEmpty()) {
        list(inbox.queue());
      } else if (action.equals(List.of("clear"))) {
        InputQueue removed = inbox.clear();
        print(
            MidturnShapes.queue(removed),
            removed.inputs().isEmpty()
                ? "Nothing was pending\n"
                : "Discarded:\n" + removed.listing());
      } else if (action.size() == 2 && action.get(0).equals("drop")) {
        Input dropped = inbox.drop(inbox.queue().idOf(action.get(1)));
        print(
            MidturnShapes.receipt(dropped),
            "Discarded " + dropped.id() + ": " + dropped.text() + "\n");
      } else {
        String usage = "Use `queue`, or `queue drop N | clear | " + TypedEdit.USAGE + "`";
        Input edited =
            TypedEdit.apply(String.join(" ", action), inbox)
                .orElseThrow(() -> new ConfigException(usage));
        print(MidturnShapes.receipt(edited), inbox.queue().numbered());
      }
    }
  }

  private void list(InputQueue queue) {
    String parked =
        queue.parkedCount() == 0
            ? ""
            : queue.parkedCount() + " parked, until /queue resume in the session\n";
    print(
        MidturnShapes.queue(queue),
        queue.inputs().isEmpty() ? "The queue is empty\n" : queue.numbered() + parked);
  }

  private void print(Record shape, String text) {
    System.out.print(json ? Json.write(shape) + "\n" : Printable.of(text));
  }
}
