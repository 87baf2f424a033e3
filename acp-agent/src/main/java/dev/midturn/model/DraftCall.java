package dev.midturn.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A tool call while it arrives. */
final class DraftCall {
  private static final int MAX_QUOTED = 200;

  private final StreamedText arguments = new StreamedText();
  private String id = "";
  private String name = "";

  String id() {
    return id;
  }

  String name() {
    return name;
  }

  /** Takes whichever of the two is not empty. */
  void identify(String id, String name) {
    this.id = id.isEmpty() ? this.id : id;
    this.name = name.isEmpty() ? this.name : name;
  }

  void appendArguments(String piece) {
    arguments.append(piece);
  }

  boolean hasWholeArguments() {
    return isObject(arguments.toString());
  }

  /** The call as history holds it: a usable name, valid JSON, and an id that is not in use. */
  Message.Call toCall(Set<String> usedIds, boolean cutShort) {
    String callId = id;
    while (callId.isEmpty() || !usedIds.add(callId)) {
      // Mistral takes only ids of nine letters and digits.
      callId = Long.toHexString(ThreadLocalRandom.current().nextLong(1L << 32, 1L << 36));
    }
    boolean named = name.matches("[\\w-]{1,128}");
    String json = arguments.toString().isBlank() ? "{}" : arguments.toString();
    String defect = null;
    if (cutShort) {
      defect = "The response was cut off inside this call, so it was not run. Send less at once.";
    } else if (!named) {
      defect =
          "\""
              + Excerpt.abbreviate(name, MAX_QUOTED)
              + "\" is not the name of a tool, so the call was not run.";
    } else if (!isObject(json)) {
      defect =
          "The arguments are not a JSON object, so the call was not run: "
              + Excerpt.abbreviate(json, MAX_QUOTED);
    }
    return new Message.Call(callId, named ? name : "unknown", defect == null ? json : "{}", defect);
  }

  private static boolean isObject(String json) {
    try {
      // An escape for half a surrogate pair is grammatical, but servers refuse it in a replay.
      return json.stripTrailing().endsWith("}")
          && UTF_8.newEncoder().canEncode(Json.write(Json.parse(json)));
    } catch (JsonException e) {
      return false;
    }
  }
}
