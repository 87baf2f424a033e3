package dev.midturn.it.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.support.Wait;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.jni.JniNativePty;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.utils.ScreenTerminal;

/** A process on a real pseudo-terminal, whose screen JLine's terminal emulator keeps. */
final class PseudoTerminal implements AutoCloseable {
  static final String ENTER = "\r";
  static final String ESCAPE = "\033";
  static final String ALT_ENTER = "\033\r";
  static final String ALT_UP = "\033[1;3A";
  static final String UP = "\033[A";
  static final String DOWN = "\033[B";
  static final String LEFT = "\033[D";
  static final String RIGHT = "\033[C";
  static final String DELETE = "\033[3~";
  static final String TAB = "\t";
  static final String BACKSPACE = "\177";
  static final String CTRL_C = "\003";
  static final String CTRL_D = "\004";
  static final String CTRL_G = "\007";
  static final String CTRL_O = "\017";
  static final String CTRL_Q = "\021";
  static final String CTRL_R = "\022";
  static final String CTRL_T = "\024";
  static final String CTRL_X = "\030";

  /** Everything printed so far, scrollback included, and the cursor within it. */
  record View(List<String> lines, int cursorLine, int cursorColumn) {
    String text() {
      return String.join("\n", lines);
    }

    /** The rows from the editor's first down to the cursor's, without their margin. */
    String editor() {
      int first = cursorLine;
      while (first > 0 && !lines.get(first).startsWith("›")) {
        first--;
      }
      boolean empty =
          first == cursorLine && cursorColumn == 2 && lines.get(first).matches("›( Type .*)?");
      return empty
          ? ""
          : lines.subList(first, cursorLine + 1).stream()
              .map(line -> line.substring(Math.min(2, line.length())))
              .collect(joining("\n"));
    }
  }

  private final Stage stage;
  private final JniNativePty pty;
  private final Attributes original;
  private final ScreenTerminal screen;
  private final StringBuilder written = new StringBuilder();
  private final Child child;

  PseudoTerminal(Stage stage, List<String> command, int columns, int rows) {
    this.stage = stage;
    pty =
        (JniNativePty)
            Uncheck.get(() -> new JniTerminalProvider().open(null, Size.of(columns, rows)));
    original = Uncheck.get(pty::getAttr);
    screen = new ScreenTerminal(columns, rows);
    stage.environment().put("TERM", "xterm-256color");
    List<String> attach = List.of("sh", "-c", "exec \"$@\" <>\"$0\" >&0 2>&0", pty.getName());
    child = stage.spawn(Stream.concat(attach.stream(), command.stream()).toList());
    Thread reader = new Thread(this::emulate, "pty-reader");
    reader.setDaemon(true);
    reader.start();
  }

  Child child() {
    return child;
  }

  void press(String keys) {
    Uncheck.run(() -> pty.getMasterOutput().write(keys.getBytes(UTF_8)));
  }

  /** Types one line into the editor and waits to see it. */
  void type(String text) {
    press(text);
    await("the editor to end with " + text, view -> view.editor().endsWith(text));
  }

  /** Types {@code text}, presses {@code key} and waits for the editor to clear. */
  void send(String text, String key) {
    type(text);
    press(key);
    awaitEditor("");
  }

  /** Types {@code text} and presses Enter, where that need not leave an empty editor. */
  void enter(String text) {
    type(text);
    press(ENTER);
  }

  @CanIgnoreReturnValue
  View awaitEditor(String text) {
    return await("the editor to hold '" + text + "'", view -> view.editor().equals(text));
  }

  @CanIgnoreReturnValue
  View awaitText(String text) {
    return await("'" + text + "'", view -> view.text().contains(text));
  }

  @CanIgnoreReturnValue
  View awaitGone(String text) {
    return await("'" + text + "' to go", view -> !view.text().contains(text));
  }

  @CanIgnoreReturnValue
  View await(String what, Predicate<View> wanted) {
    AtomicReference<View> seen = new AtomicReference<>(view());
    try {
      Wait.until(
          what,
          () -> {
            synchronized (screen) {
              seen.set(view());
              return !screen.isSynchronizedOutput() && wanted.test(seen.get());
            }
          });
    } catch (AssertionError e) {
      throw new AssertionError(
          e.getMessage() + ", with this on the screen:\n" + seen.get().text(), e);
    }
    return seen.get();
  }

  void resize(int columns, int rows) {
    screen.setSize(Size.of(columns, rows));
    Uncheck.run(() -> pty.setSize(Size.of(columns, rows)));
    signal("WINCH"); // The kernel tells only those whose controlling terminal this is.
  }

  void signal(String name) {
    stage.spawn(List.of("sh", "-c", "kill -s " + name + " " + child.handle().pid())).awaitExit();
  }

  /** All that the process has written, escape sequences included. */
  String written() {
    synchronized (screen) {
      return written.toString();
    }
  }

  /** Waits for the exit, checks that the terminal is as it was, and gives the exit code. */
  int awaitRestored() {
    int exitCode = child.awaitExit();
    Attributes now = Uncheck.get(pty::getAttr);
    assertThat(now.getLocalFlags())
        .isEqualTo(original.getLocalFlags())
        .contains(Attributes.LocalFlag.ECHO);
    assertThat(now.getInputFlags()).isEqualTo(original.getInputFlags());
    Wait.until(
        "marked pastes, key reports and the cursor to be as they were",
        () ->
            isUndone("?2004h", "?2004l")
                && isUndone("22;2t", "23;2t")
                && isUndone(">5u", "<u")
                && isUndone(">4;2m", ">4m")
                && isUndone("?25l", "?25h")
                && isUndone("?7l", "?7h"));
    return exitCode;
  }

  @Override
  public void close() {
    child.close();
    Uncheck.run(pty::close);
  }

  private boolean isUndone(String set, String reset) {
    String all = written();
    return all.lastIndexOf("\033[" + reset) > all.lastIndexOf("\033[" + set);
  }

  private View view() {
    synchronized (screen) {
      int columns = screen.getColumns();
      long[] cells = new long[columns * screen.getRows()];
      int[] cursor = new int[2];
      screen.dump(cells, cursor);
      List<String> lines = new ArrayList<>();
      screen.getHistory().forEach(row -> lines.add(text(row)));
      int cursorLine = lines.size() + cursor[1];
      for (int start = 0; start < cells.length; start += columns) {
        lines.add(text(Arrays.copyOfRange(cells, start, start + columns)));
      }
      return new View(lines, cursorLine, cursor[0]);
    }
  }

  private static String text(long[] cells) {
    return Arrays.stream(cells)
        .mapToInt(ScreenTerminal::cellCodePoint)
        .filter(c -> c != 0)
        .mapToObj(Character::toString)
        .collect(joining())
        .stripTrailing();
  }

  private void emulate() {
    char[] buffer = new char[8192];
    Reader reader = new InputStreamReader(pty.getMasterInput(), UTF_8);
    try {
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        synchronized (screen) {
          written.append(buffer, 0, count);
          screen.write(new String(buffer, 0, count));
        }
      }
    } catch (IOException e) {
      // The pseudo-terminal has been closed.
    }
  }
}
