package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.function.Function;

/**
 * A program's output as the plain text that a terminal would show: colours go, and what is drawn
 * over is replaced. One thread writes while another looks.
 */
public final class TerminalOutput {
  private static final char ESC = 0x1b;
  private static final char BELL = 0x07;
  private static final int MAX_PARAMETER = 2000;
  private static final int ALTERNATE_SCREEN = 1049;

  private enum State {
    TEXT,
    ESCAPE,
    CONTROL_SEQUENCE,
    /** A window title, a link's address or the like, which is not shown. */
    STRING
  }

  @GuardedBy("this")
  private final Scrollback screen;

  @GuardedBy("this")
  private State state = State.TEXT;

  @GuardedBy("this")
  private int parameter;

  @GuardedBy("this")
  private long received;

  @GuardedBy("this")
  private boolean fullScreen;

  /** Keeps only the start and the end. */
  public TerminalOutput() {
    this(0);
  }

  TerminalOutput(int keptChars) {
    screen = new Scrollback(keptChars);
  }

  /** Takes all of {@code in} on a new thread, which is returned. */
  public Thread drain(InputStream in) {
    return Daemons.start("process-output", () -> takeAll(in));
  }

  /** The start and the end of the text, if it is too long to give whole. */
  public synchronized String text() {
    return screen.excerpt(0);
  }

  /** Uses the text while the program adds nothing to it. */
  synchronized <T> T read(Function<Scrollback, T> reader) {
    return reader.apply(screen);
  }

  /** How many characters the program has written, shown or not. */
  synchronized long received() {
    return received;
  }

  /** Whether the program has taken over the screen, as editors do, and not given it back. */
  synchronized boolean isFullScreen() {
    return fullScreen;
  }

  synchronized void write(char[] block, int length) {
    received += length;
    for (int at = 0; at < length; ) {
      if (block[at] > '~' && state != State.STRING) {
        state = State.TEXT; // Sequences are ASCII, so this one was broken.
      }
      int end = state == State.TEXT ? endOfText(block, at, length) : at;
      if (end > at) {
        screen.print(new String(block, at, end - at));
        at = end;
      } else {
        state = obey(block[at++]);
      }
    }
  }

  private void takeAll(InputStream in) {
    try (Reader reader = new InputStreamReader(in, UTF_8)) {
      char[] block = new char[8192];
      for (int length = reader.read(block); length >= 0; length = reader.read(block)) {
        write(block, length);
      }
    } catch (IOException e) {
      // The pipe was closed under us, which also ends the output.
    }
  }

  private static int endOfText(char[] block, int start, int length) {
    int end = start;
    while (end < length && (block[end] >= ' ' || block[end] == '\n' || block[end] == '\t')) {
      end++;
    }
    return end;
  }

  @GuardedBy("this")
  private State obey(char c) {
    if (c == ESC) {
      return State.ESCAPE;
    } else if (c == '\n') {
      screen.print("\n"); // A sequence that is never finished must not swallow what follows.
      return State.TEXT;
    }
    return switch (state) {
      case TEXT -> control(c);
      case ESCAPE -> escape(c);
      case CONTROL_SEQUENCE -> controlSequence(c);
      case STRING -> c == BELL ? State.TEXT : State.STRING;
    };
  }

  @GuardedBy("this")
  private State control(char c) {
    if (c == '\r') {
      screen.toColumn(0);
    } else if (c == '\b') {
      screen.left(1);
    }
    return State.TEXT;
  }

  @GuardedBy("this")
  private State escape(char c) {
    parameter = 0;
    if (c == '7') {
      screen.saveCursor();
    } else if (c == '8') {
      screen.restoreCursor();
    }
    return switch (c) {
      case '[' -> State.CONTROL_SEQUENCE;
      case ']', 'P', 'X', '^', '_' -> State.STRING;
      default -> c >= ' ' && c < '0' ? State.ESCAPE : State.TEXT;
    };
  }

  /** Clearing the whole screen erases nothing here, as it leaves a terminal's scrollback. */
  @GuardedBy("this")
  private State controlSequence(char c) {
    if (c < '@') {
      boolean digit = c >= '0' && c <= '9';
      parameter = digit ? Math.min(MAX_PARAMETER, parameter * 10 + c - '0') : 0;
      return State.CONTROL_SEQUENCE;
    }
    int count = Math.max(1, parameter);
    switch (c) {
      case 'A' -> screen.moveLines(-count);
      case 'B' -> screen.moveLines(count);
      case 'C' -> screen.right(count);
      case 'D' -> screen.left(count);
      case 'E', 'F' -> {
        screen.toColumn(0);
        screen.moveLines(c == 'E' ? count : -count);
      }
      case 'G' -> screen.toColumn(count - 1);
      case 'H', 'f' -> screen.toFreshLine();
      case 'J' -> {
        if (parameter == 0) {
          screen.eraseBelow();
        }
      }
      case 'K' -> screen.eraseInLine(parameter > 0, parameter != 1);
      case 'h', 'l' -> {
        if (parameter == ALTERNATE_SCREEN) {
          fullScreen = c == 'h';
        }
      }
      case 's' -> screen.saveCursor();
      case 'u' -> screen.restoreCursor();
      default -> {}
    }
    return State.TEXT;
  }
}
