package dev.midturn.front.server.tansr;

import com.google.gson.JsonElement;
import dev.midturn.history.Entry;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Collects one page of a replayed history as messages of blocks. */
final class HistoryPage implements Consumer<Event> {
  record Item(String role, List<Part> blocks) {}

  @Tagged("t")
  sealed interface Part {}

  @Tag("text")
  private record Text(String text) implements Part {}

  @Tag("thinking")
  private record Thinking(String text) implements Part {}

  @Tag("tool_call")
  private record Call(ToolCallId id, String name, JsonElement args) implements Part {}

  @Tag("tool_result")
  private record Result(ToolCallId callId, String text, boolean isError) implements Part {}

  private final long offset;
  private final long limit;
  private final List<Item> items = new ArrayList<>();
  private long total;
  private long lastSeq;

  HistoryPage(long offset, long limit) {
    this.offset = offset;
    this.limit = limit;
  }

  List<Item> items() {
    return items;
  }

  long total() {
    return total;
  }

  /** The place in the journal up to which it has been told. */
  long lastSeq() {
    return lastSeq;
  }

  @Override
  public void accept(Event event) {
    lastSeq = event.seq();
    if (event.body() instanceof Event.UserMessage message) {
      add("user", List.of(new Text(ContentBlock.display(message.content()))));
    } else if (event.body() instanceof Event.ResponseSaved saved) {
      List<Part> parts = new ArrayList<>();
      saved.message().thoughts().stream()
          .filter(it -> !it.text().isEmpty())
          .forEach(it -> parts.add(new Thinking(it.text())));
      if (!saved.message().text().isEmpty()) {
        parts.add(new Text(saved.message().text()));
      }
      add("assistant", parts);
    } else if (event.body() instanceof Event.ToolFinished finished) {
      ToolRow row = finished.row();
      add(
          "tool",
          List.of(
              new Call(row.id(), row.name(), Json.parse(row.arguments())),
              new Result(
                  row.id(), finished.output(), finished.status() != Entry.Status.SUCCEEDED)));
    }
  }

  private void add(String role, List<Part> parts) {
    if (!parts.isEmpty() && total++ >= offset && items.size() < limit) {
      items.add(new Item(role, parts));
    }
  }
}
