package dev.midturn.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.InputFlag;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.Signals;

/** The user's terminal, in raw mode until this is closed. */
final class Tty implements AutoCloseable {
  /**
   * Marked pastes, and Shift+Enter as xterm and as kitty report it. Others ignore these, or take
   * kitty's for "restore the cursor", which is why it is saved first.
   */
  private static final String MODES_ON = "\033[?2004h\033[>4;2m\033[s\033[>5u";

  private static final String MODES_OFF = "\033[s\033[<u\033[>4m\033[?2004l\033[?25h";
  private static final Map<String, Integer> ENDING_SIGNALS = Map.of("HUP", 1, "INT", 2, "TERM", 15);

  private final Terminal terminal;
  private final Attributes original;

  private Tty(Terminal terminal) {
    this.terminal = terminal;
    this.original = terminal.getAttributes();
    enter();
  }

  static Tty open() throws IOException {
    try {
      if ("dumb".equals(System.getenv("TERM"))) {
        throw new IllegalStateException("TERM=dumb cannot move the cursor");
      }
      return new Tty(
          TerminalBuilder.builder()
              .system(true)
              .systemOutput(TerminalBuilder.SystemOutput.SysOut)
              .dumb(false)
              // Only sequences that every terminal knows are sent, so nothing is probed or looked
              // up.
              .type("xterm")
              .graphemeCluster(false)
              .encoding(UTF_8)
              .build());
    } catch (IllegalStateException e) {
      throw new IOException(
          "This needs a terminal on stdin and stdout. For scripts, use `midturn run -p TEXT`", e);
    }
  }

  /**
   * Reads keys on a thread of its own, and reports whatever should end the program as its exit
   * code.
   */
  void listen(Consumer<Key> keys, Runnable resized, IntConsumer ended) {
    terminal.handle(Terminal.Signal.WINCH, signal -> resized.run());
    ENDING_SIGNALS.forEach(
        (name, number) -> Signals.register(name, () -> ended.accept(128 + number)));
    Daemons.start(
        "keys",
        () -> {
          try {
            new KeyReader(System.in, keys).read();
          } catch (IOException e) {
            // A terminal that hangs up fails the read instead of ending it.
          }
          ended.accept(1);
        });
  }

  Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 0 && size.getRows() > 0 ? size : Size.of(80, 24);
  }

  void write(String text) {
    terminal.writer().write(text);
    terminal.writer().flush();
  }

  /** Stops the whole job as Ctrl+Z does outside raw mode, and returns when it goes on. */
  void suspend() throws IOException {
    leave();
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -s TSTP 0").start().onExit().join();
    } finally {
      enter();
    }
  }

  @Override
  public void close() throws IOException {
    try (terminal) {
      leave();
    }
  }

  private void enter() {
    terminal.enterRawMode();
    Attributes raw = terminal.getAttributes();
    raw.setLocalFlags(EnumSet.of(LocalFlag.ISIG, LocalFlag.IEXTEN), false);
    raw.setInputFlags(EnumSet.of(InputFlag.ICRNL, InputFlag.IXON), false);
    raw.setControlChar(Attributes.ControlChar.VMIN, 1);
    raw.setControlChar(Attributes.ControlChar.VTIME, 0);
    terminal.setAttributes(raw);
    write(MODES_ON);
  }

  private void leave() {
    write(MODES_OFF);
    terminal.setAttributes(original);
  }
}
