package dev.midturn.model;

import com.google.gson.JsonElement;
import dev.midturn.port.Model;

/** One provider's format for a streamed exchange. */
interface Wire {
  /** Where to post, below the base URL. */
  String path();

  /** The request body. The same messages always give the same bytes, so that caches work. */
  Object encode(Model.Request request);

  /** Starts reading one response into {@code draft}. */
  Decoder decoder(Draft draft);

  /** Changes the encoding from now on, if the server's {@code complaint} asks for another. */
  void adapt(String complaint, Model.Request refused);

  /** Takes the events of one response. */
  @FunctionalInterface
  interface Decoder {
    /** Returns false after the last event. */
    boolean accept(JsonElement event) throws Failure;
  }
}
