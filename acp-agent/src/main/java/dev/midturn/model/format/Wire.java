package dev.midturn.model.format;

import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import okio.Buffer;

/**
 * One API's format, as one server takes it. It is immutable, so {@link #adaptedTo} returns a new
 * one.
 */
public interface Wire {
  /** Where to post, below the base URL. */
  String path();

  /** How many tools a request may list. */
  int maxTools();

  /** Starts writing a conversation. The same messages always give the same bytes. */
  Encoder encoder();

  /** Starts reading one response into {@code draft}. */
  ModelServer.EventSink decoder(ResponseDraft draft);

  /** The format that the server's {@code complaint} asks for; an equal one if it asks for none. */
  Wire adaptedTo(String complaint);

  /** Takes a conversation a message at a time, so that a later request adds only what is new. */
  interface Encoder {
    /** Called first, if there is a system prompt. */
    void instruct(String systemPrompt);

    /** A response has an author only if this model wrote it, and a result has no images. */
    void add(Message message);

    /** The request with the messages so far, and the tools and options of {@code request}. */
    Buffer body(Model.Request request);
  }
}
