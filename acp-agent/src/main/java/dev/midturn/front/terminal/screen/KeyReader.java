package dev.midturn.front.terminal.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Cuts what a terminal sends into keys and pasted blocks. */
public final class KeyReader {
  private static final int ESC = 0x1b;
  private static final String PASTE_END = "\033[201~";

  /** How long the rest of an escape sequence may take; after that it was the Esc key. */
  private static final long SEQUENCE_MILLIS = 50;

  /** Characters this close together were not typed by hand. */
  private static final long BURST_MILLIS = 5;

  private final BufferedReader in;
  private final Consumer<Key> keys;

  public KeyReader(InputStream in, Consumer<Key> keys) {
    this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.keys = keys;
  }

  /** Reads until the terminal has gone. */
  public void read() throws IOException {
    for (int c = in.read(); c >= 0; c = in.read()) {
      if (c == ESC) {
        escaped();
      } else if (isPlain(c)) {
        burst(c);
      } else {
        keys.accept(Keymap.ofCharacter(c, 0));
      }
    }
  }

  /**
   * Where a terminal does not mark pastes, text that follows a line end at once is taken as one.
   */
  private void burst(int first) throws IOException {
    StringBuilder read = new StringBuilder().append((char) first);
    while (isPlain(peek(BURST_MILLIS))) {
      read.append((char) in.read());
    }
    String head = read.substring(0, read.length() - 1);
    char last = read.charAt(head.length());
    if (last >= ' ' || head.contains("\r") || head.contains("\n")) {
      paste(read.toString());
    } else {
      paste(head);
      keys.accept(Keymap.ofCharacter(last, 0));
    }
  }

  private void escaped() throws IOException {
    int next = soon();
    if (next == '[' || next == 'O') {
      sequence(false);
    } else if (next == ESC && peek(SEQUENCE_MILLIS) == '[') {
      sequence(in.read() == '['); // Some terminals send Alt+Up as Esc, then Up.
    } else if (next == ESC) {
      keys.accept(Key.of(Key.Action.ESCAPE));
      escaped();
    } else {
      keys.accept(next < 0 ? Key.of(Key.Action.ESCAPE) : Keymap.ofCharacter(next, Keymap.ALT));
    }
  }

  private void sequence(boolean afterEscape) throws IOException {
    StringBuilder read = new StringBuilder();
    int last = soon();
    for (; last >= ' ' && last < '@'; last = soon()) {
      read.append((char) last);
    }
    String parameters = read.toString();
    if (last == '~' && parameters.equals("200")) {
      markedPaste();
    } else {
      keys.accept(
          Keymap.ofSequence(afterEscape && parameters.isEmpty() ? "1;3" : parameters, last));
    }
  }

  private void markedPaste() throws IOException {
    StringBuilder read = new StringBuilder();
    for (int c = in.read(); c >= 0; c = in.read()) {
      int end = read.append((char) c).length() - PASTE_END.length();
      if (c == '~' && read.indexOf(PASTE_END, end) >= 0) {
        paste(Keymap.decodePaste(read.substring(0, end)));
        return;
      }
    }
  }

  private void paste(String text) {
    if (!text.isEmpty()) {
      keys.accept(Key.text(text.replace("\r\n", "\n").replace('\r', '\n')));
    }
  }

  /** The next character of a sequence, or -1 if none comes. */
  private int soon() throws IOException {
    return peek(SEQUENCE_MILLIS) < 0 ? -1 : in.read();
  }

  /**
   * The next character, or -1 if none comes in time. JLine's timed read is not used, because it
   * costs a thread switch for each character.
   */
  private int peek(long millis) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (!in.ready()) {
      if (System.nanoTime() - deadline > 0) {
        return -1;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    in.mark(1);
    int next = in.read();
    in.reset();
    return next;
  }

  private static boolean isPlain(int c) {
    return (c >= ' ' && c != 0x7f) || c == '\r' || c == '\n' || c == '\t';
  }
}
