package dev.midturn.model.format;

import dev.midturn.model.http.Failure;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A tool call while it arrives. */
public final class CallDraft implements PartDraft {
  private static final int MAX_QUOTED = 200;

  private final StreamedText arguments = new StreamedText();
  private String id = "";
  private String name = "";
  private boolean pending;
  private final Map<String, String> state = new LinkedHashMap<>();
  private final ResponseDraft response;
  private final int index;
  private final CallMeter meter = new CallMeter();

  CallDraft(ResponseDraft response, int index) {
    this.index = index;
    this.response = response;
  }

  public String id() {
    return id;
  }

  public String name() {
    return name;
  }

  /** Takes whichever of the two is given. */
  public void identify(@Nullable String id, @Nullable String name) throws Failure {
    this.id = id == null || id.isEmpty() || id.equals(this.id) ? this.id : response.counted(id);
    this.name =
        name == null || name.isEmpty() || name.equals(this.name)
            ? this.name
            : response.counted(name);
  }

  public void appendArguments(String piece) throws Failure {
    arguments.append(response.counted(piece));
    if (meter.add(piece)) {
      response.relayCall(new Model.CallProgress(index, name, meter.path(), meter.lines()));
    }
  }

  /** Says whether its arguments are still to come. If they never do, it counts as cut off. */
  public void setPending(boolean pending) {
    this.pending = pending;
  }

  /** Adds to what the provider needs in order to take this call back. */
  public void keep(String key, @Nullable String value) throws Failure {
    response.keep(state, key, value);
  }

  public boolean hasWholeArguments() {
    return isObject(arguments.toString());
  }

  /** The call as history holds it: a usable name, valid JSON, and an id that is not in use. */
  Message.Call toCall(Set<String> usedIds, boolean cutShort) {
    String callId = id;
    while (callId.isEmpty() || !usedIds.add(callId)) {
      callId = CallIds.random();
    }
    boolean named = name.matches("[\\w-]{1,128}");
    String json = asMeant(arguments.toString());
    String defect = null;
    if (cutShort || pending) {
      defect =
          "Your response reached its output limit inside this call, so the call was cut off and not run. Make smaller calls, such as a short file and then edits that add to it.";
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
    return new Message.Call(
        callId, named ? name : "unknown", defect == null ? json : "{}", defect, Map.copyOf(state));
  }

  /** Servers have several spellings for no arguments, and some encode the object twice. */
  private static String asMeant(String json) {
    if (Set.of("", "null", "[]", "\"\"").contains(json.strip())) {
      return "{}";
    }
    return json.stripLeading().startsWith("\"")
        ? Json.tryRead(json, String.class).orElse(json)
        : json;
  }

  private static boolean isObject(String json) {
    // An escape for half a surrogate pair is grammatical, but servers refuse it in a replay.
    return json.stripTrailing().endsWith("}")
        && Json.tryParse(json).map(Json::write).filter(Json::isText).isPresent();
  }
}
