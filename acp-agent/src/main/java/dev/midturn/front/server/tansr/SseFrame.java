package dev.midturn.front.server.tansr;

import dev.midturn.front.shared.tansr.KernelEvents;
import java.util.function.Supplier;

/**
 * One server-sent event. Its data is rendered only if it is sent. A gap has no id, which is given
 * as 0.
 */
record SseFrame(long id, String type, Supplier<String> data) {
  static SseFrame of(long id, KernelEvents.Unnumbered event) {
    return new SseFrame(id, event.type(), () -> event.json(id));
  }

  String text() {
    return (type.startsWith("server.") ? "event: " + type + "\n" : "")
        + (id == 0 ? "" : "id: " + id + "\n")
        + "data: "
        + data.get()
        + "\n\n";
  }
}
