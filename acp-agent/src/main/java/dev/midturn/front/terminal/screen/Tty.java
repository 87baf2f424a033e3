package dev.midturn.front.terminal.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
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
import org.jline.terminal.impl.DumbTerminal;
import org.jline.utils.Signals;

/** The user's terminal, in raw mode until this is closed. */
public final class Tty implements AutoCloseable {
  /**
   * Marked pastes, and Shift+Enter as xterm and as kitty report it. Others ignore these, or take
   * kitty's for "restore the cursor", which is why it is saved first.
   */
  private static final String MODES_ON = "\033[?2004h\033[>4;2m\033[s\033[>5u";

  private static final String MODES_OFF = "\033[s\033[<u\033[>4m\033[?2004l\033[?25h";

  /** The window's title goes on the terminal's stack of titles, and comes back from it. */
  private static final String SAVE_TITLE = "\033[22;2t";

  /** Emptied first, for terminals without that stack. */
  private static final String RESTORE_TITLE = "\033]2;\007\033[23;2t";

  private static final int MAX_TITLE_CHARS = 100;
  private static final Map<String, Integer> ENDING_SIGNALS = Map.of("HUP", 1, "INT", 2, "TERM", 15);

  private final Terminal terminal;
  private final InputStream in;
  private final Attributes original;
  private String title = "";
  private boolean alternate;
  private volatile boolean lent;

  private Tty(Terminal terminal, InputStream in) {
    this.in = in;
    this.terminal = terminal;
    this.original = terminal.getAttributes();
    enter();
  }

  public static Tty open() throws IOException {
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
              .build(),
          System.in);
    } catch (IllegalStateException e) {
      throw new IOException(
          "This needs a terminal on stdin and stdout. For scripts, use `midturn run -p TEXT`", e);
    }
  }

  /** A terminal that discards its output and reads its input from {@code keys}. */
  public static Tty unseen(InputStream keys) throws IOException {
    return new Tty(
        new DumbTerminal(
            "unseen",
            "xterm",
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            UTF_8),
        keys);
  }

  /**
   * Reads keys on a thread of its own, and reports whatever should end the program as its exit
   * code.
   */
  public void listen(Consumer<Key> keys, Runnable resized, IntConsumer ended) {
    terminal.handle(Terminal.Signal.WINCH, signal -> resized.run());
    ENDING_SIGNALS.forEach(
        (name, number) ->
            Signals.register(
                name,
                () -> {
                  // Ctrl+C in a program that has borrowed the terminal is meant for that program.
                  if (!(lent && name.equals("INT"))) {
                    ended.accept(128 + number);
                  }
                }));
    Daemons.start(
        "keys",
        () -> {
          try {
            new KeyReader(in, keys).read();
          } catch (IOException e) {
            // A terminal that hangs up fails the read instead of ending it.
          }
          ended.accept(1);
        });
  }

  public Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 0 && size.getRows() > 0 ? size : Size.of(80, 24);
  }

  public void write(String text) {
    terminal.writer().write(text);
    terminal.writer().flush();
  }

  /** Asks the terminal itself, by OSC 52, so that it also works over SSH. */
  public void copyToClipboard(String text) {
    write("\033]52;c;" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "\007");
  }

  public void ringBell() {
    write("\007");
  }

  public void setTitle(String text) {
    if (!text.equals(title)) {
      title = text;
      write("\033]2;" + Style.inert(Excerpt.firstLine(text, MAX_TITLE_CHARS)) + "\007");
    }
  }

  void useAlternateScreen(boolean wanted) {
    if (wanted != alternate) {
      alternate = wanted;
      write(wanted ? "\033[?1049h" : "\033[?1049l");
    }
  }

  /** Leaves the terminal as it was found, for another program to use until {@link #reclaim}. */
  public void lend() {
    lent = true;
    useAlternateScreen(false);
    write(MODES_OFF + RESTORE_TITLE);
    title = "";
    terminal.setAttributes(original);
  }

  public void reclaim() {
    enter();
    lent = false;
  }

  public boolean isLent() {
    return lent;
  }

  /** Stops the whole job as Ctrl+Z does outside raw mode, and returns when it goes on. */
  public void suspend() throws IOException {
    lend();
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -s TSTP 0").start().onExit().join();
    } finally {
      reclaim();
    }
  }

  @Override
  public void close() throws IOException {
    try (terminal) {
      if (!lent) {
        lend();
      }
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
    write(SAVE_TITLE + MODES_ON);
  }
}
