package dev.midturn.session.turn;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.session.ToolRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a task that a steer has held, until the model releases them or they lapse (H4, H5).
 */
final class HeldCalls {
  static final Tool.Spec RUN_HELD =
      new Tool.Spec(
          "run_held",
          "Runs held calls as written, in order: all, or those in ids.",
          "{\"type\":\"object\",\"properties\":{\"ids\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}}}}",
          Tool.Effect.READ);

  private record Arguments(@Nullable List<String> ids) {}

  private final Map<String, Message.Call> byId = new LinkedHashMap<>();

  /** Ids for {@code calls}: their own, unless a server has used one before. */
  Map<String, Message.Call> name(List<Message.Call> calls) {
    Map<String, Message.Call> named = new LinkedHashMap<>();
    for (Message.Call call : calls) {
      String id = call.id();
      for (int n = 2; byId.containsKey(id) || named.containsKey(id); n++) {
        id = call.id() + "-" + n;
      }
      named.put(id, call);
    }
    return named;
  }

  void hold(Map<String, Message.Call> named) {
    named.forEach(
        (id, call) -> {
          if (!isRelease(call)) {
            byId.put(id, call);
          }
        });
  }

  Message.Call get(String id) {
    return requireNonNull(byId.get(id));
  }

  void remove(String id) {
    byId.remove(id);
  }

  void lapse() {
    byId.clear();
  }

  /** The ids that a call of {@code run_held} asks for, in the order in which they were held. */
  List<String> chosenBy(Message.Call release) throws ToolException {
    List<String> asked;
    try {
      asked = requireNonNullElse(Json.read(release.arguments(), Arguments.class).ids(), List.of());
    } catch (JsonException e) {
      throw new ToolException("Invalid arguments: " + e.getMessage());
    }
    if (byId.isEmpty()) {
      throw new ToolException(
          "No call is held: each runs at most once, and lapses when its task ends. Make the call anew.");
    } else if (!byId.keySet().containsAll(asked)) {
      throw new ToolException(
          "Nothing was run, because the held calls are only: " + String.join(", ", byId.keySet()));
    }
    return byId.keySet().stream().filter(id -> asked.isEmpty() || asked.contains(id)).toList();
  }

  static boolean isRelease(Message.Call call) {
    return call.name().equals(RUN_HELD.name()) && call.defect() == null;
  }

  static Entry.Result result(ToolRow row, String id) {
    return row.ending(
        Status.HELD,
        row.name().equals(RUN_HELD.name())
            ? "Held, not run: the user has sent a message. Read it, then call run_held again if you still should."
            : "Held, not run: the user has sent a message. Read it; if this call is still right, run_held runs it (id "
                + Json.write(id)
                + ").");
  }
}
