package dev.midturn.port;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An agent that a call has started, as its parent's tools see it. */
public interface ChildAgent {
  /**
   * What a child is to do.
   *
   * @param readOnly whether it gets only the tools that change no file
   * @param model null for the parent's
   * @param job the id by which the parent's model will know it, if it will
   */
  record Task(
      String text, String title, boolean readOnly, @Nullable String model, @Nullable Integer job) {}

  String title();

  /** How it has ended, or else what it is doing, as a sentence. */
  String state();

  /** Never fails. By then its report waits for the parent's next request. */
  CompletableFuture<Jobs.Ending> ending();

  /** Steers it with its parent's words. */
  void send(String text) throws ToolException;

  /** Stops it and its own children. It does not block. */
  void stop();
}
