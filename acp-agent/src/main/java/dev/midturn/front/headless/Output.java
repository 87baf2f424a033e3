package dev.midturn.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Stdout and stderr of a run. Stdout is written by the run's feed alone. */
final class Output {
  private final OutputStream out;
  private final Consumer<String> messages;
  private final Runnable readerGone;
  private volatile boolean ended;

  Output(OutputStream out, Consumer<String> messages, Runnable readerGone) {
    this.out = out;
    this.messages = messages;
    this.readerGone = readerGone;
  }

  void write(String line) {
    if (ended) {
      return;
    }
    try {
      out.write((line + "\n").getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      ended = true;
      tell("Cannot write to stdout: " + e.getMessage());
      readerGone.run();
    }
  }

  /** Says something to the person behind the script, from any thread. */
  void tell(String message) {
    messages.accept(message);
  }

  /** Drops whatever is written from now on. */
  void end() {
    ended = true;
  }

  boolean isEnded() {
    return ended;
  }
}
