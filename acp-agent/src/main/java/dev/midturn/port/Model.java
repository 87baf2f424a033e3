package dev.midturn.port;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A language model. Sessions share it, so it must be safe to call from several threads. */
@FunctionalInterface
public interface Model {
  /**
   * Blocks until the response is complete, streaming it to {@code listener} meanwhile.
   *
   * @throws AbortSignal.Aborted promptly once {@code abort} is raised
   */
  Response respond(Request request, Listener listener, AbortSignal abort) throws ModelException;

  /** How many tokens a request and its response may hold together. It must not block. */
  default int contextWindow() {
    return 128_000;
  }

  /** What {@code usage} costs in US dollars, or null if the model has no price. */
  default @Nullable Double cost(Usage usage) {
    return null;
  }

  /**
   * What a model is asked.
   *
   * @param effort null to leave it to the provider
   * @param cacheKey the same for all requests of a session, which mostly start alike
   */
  record Request(
      String systemPrompt,
      List<Tool.Spec> tools,
      List<Message> messages,
      @Nullable Effort effort,
      @Nullable String cacheKey) {
    public Request(String systemPrompt, List<Tool.Spec> tools, List<Message> messages) {
      this(systemPrompt, tools, messages, null, null);
    }
  }

  /** {@code usage} is null if the server reported none. */
  record Response(Message.Assistant message, Finish finish, @Nullable Usage usage) {}

  enum Finish {
    COMPLETE,
    /** Cut off by the model's output limit. */
    LENGTH,
    REFUSAL
  }

  /**
   * How far the model has got with a long tool call.
   *
   * @param index its place among the calls of the response, from 0
   * @param path the file that it names, if it has named one yet
   * @param lines how many lines of text its arguments have so far
   */
  record CallProgress(int index, String tool, @Nullable String path, int lines) {}

  /** Hears a response as it arrives, on one thread at a time and never after the call has ended. */
  interface Listener {
    void text(String delta);

    void thought(String delta);

    /** Called now and then while a long call arrives, so that the user can steer before it runs. */
    default void call(CallProgress progress) {}

    /** Something that the user should know, such as a tool that had to be left out. */
    void notice(String text);

    /**
     * The request failed before any text and will be sent again; {@code notice} says why. The
     * thoughts heard so far are void.
     */
    void retrying(String notice);

    /** The seconds until the retry, once for each second of a longer wait, and last 0. */
    void countdown(long seconds);
  }
}
