package dev.midturn.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Printable;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Questions and answers, a line each, at a terminal or through pipes. */
public final class Interview {
  private final BufferedReader in;
  private final PrintStream out;
  private final IOSupplier<Closeable> concealer;

  /** A read that a sign-in began and did not need. The next question gets its line. */
  private @Nullable CompletableFuture<Optional<String>> pendingLine;

  /** {@code concealer} stops a terminal from showing what is typed, until its result is closed. */
  public Interview(InputStream in, PrintStream out, IOSupplier<Closeable> concealer) {
    this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.out = out;
    this.concealer = concealer;
  }

  /** An interview on the process's own standard input. */
  public static Interview standard(PrintStream out) {
    return new Interview(System.in, out, Interview::turnEchoOff);
  }

  void say(String line) {
    out.println(Printable.of(line));
  }

  String ask(String question) throws IOException {
    out.print(question + ": ");
    out.flush();
    return takeLine().orElseThrow(() -> new EOFException("the input ended"));
  }

  /** The next line, unless {@code other} completes first. Empty also if the input has ended. */
  Optional<String> lineBefore(CompletableFuture<?> other) {
    CompletableFuture<Optional<String>> line = nextLine();
    CompletableFuture.anyOf(other, line).join();
    return other.isDone() ? Optional.empty() : takeLine();
  }

  private Optional<String> takeLine() {
    Optional<String> line = nextLine().join();
    pendingLine = null;
    return line;
  }

  private CompletableFuture<Optional<String>> nextLine() {
    if (pendingLine == null) {
      pendingLine = Daemons.call("stdin", this::readLine);
    }
    return pendingLine;
  }

  private Optional<String> readLine() {
    try {
      return Optional.ofNullable(in.readLine()).map(String::strip);
    } catch (IOException hungUp) {
      return Optional.empty();
    }
  }

  String askSecret(String question) throws IOException {
    try (Closeable concealed = concealer.get()) {
      return ask(question);
    } finally {
      out.println();
    }
  }

  /** {@link Console} is not used, because it is unavailable when the output is redirected. */
  private static Closeable turnEchoOff() {
    Thread afterCtrlC = new Thread(() -> stty("echo"));
    Runtime.getRuntime().addShutdownHook(afterCtrlC);
    stty("-echo");
    return () -> {
      stty("echo");
      Runtime.getRuntime().removeShutdownHook(afterCtrlC);
    };
  }

  /** Does nothing if the input is no terminal. */
  private static void stty(String setting) {
    try {
      new ProcessBuilder("/bin/sh", "-c", "command -p stty " + setting)
          .redirectInput(ProcessBuilder.Redirect.INHERIT)
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
