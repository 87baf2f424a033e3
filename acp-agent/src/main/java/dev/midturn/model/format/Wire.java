package dev.midturn.model.format;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.json.Json;
import okio.Buffer;

/**
 * One API's format, as one server takes it. It is immutable, so {@link #adaptedTo} returns a new
 * one.
 */
public interface Wire {
  /** Where to post, below the base URL. */
  String path();

  /** How many tools a request may list. */
  default int maxTools() {
    return Integer.MAX_VALUE;
  }

  /** Whether a user message must follow a response. See {@link Alternation}. */
  default boolean alternates() {
    return false;
  }

  /** Starts writing a conversation. The same messages always give the same bytes. */
  Encoder encoder();

  /** Starts reading one response into {@code draft}. */
  ModelServer.EventSink decoder(ResponseDraft draft);

  /** The format that the server's {@code complaint} asks for; an equal one if it asks for none. */
  Wire adaptedTo(String complaint);

  /** Binds one event of a response, unless it is an error, which all APIs mark alike. */
  static <T> T event(JsonElement json, Class<T> type) throws Failure {
    if (json instanceof JsonObject event) {
      if (event.has("error") && !event.get("error").isJsonNull()) {
        throw Failure.event(event.get("error"));
      } else if (StreamedText.of(event.get("type")).equals("error")
          || StreamedText.of(event.get("object")).equals("error")) {
        throw Failure.event(event);
      }
    }
    return Json.bind(json, type, "");
  }

  /** Takes a conversation a message at a time, so that a later request adds only what is new. */
  interface Encoder {
    /** Called first, if there is a system prompt. */
    void instruct(String systemPrompt);

    void add(Message.User user);

    /** It has an author only if this model wrote it. */
    void add(Message.Assistant response);

    /** Its images are left out, and follow as a user message. */
    void add(Message.Result result);

    /** The request with the messages so far, and the tools and options of {@code request}. */
    Buffer body(Model.Request request);
  }
}
