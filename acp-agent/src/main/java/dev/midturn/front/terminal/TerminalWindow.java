package dev.midturn.front.terminal;

import dev.midturn.front.terminal.editor.ExternalEditor;
import dev.midturn.front.terminal.overlay.Pager;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Screen;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.screen.Tty;
import dev.midturn.front.terminal.screen.UiLoop;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/** Decides what the terminal shows: the panel, a pager, or another program that has borrowed it. */
final class TerminalWindow implements AutoCloseable {
  private final Tty tty;
  private final UiLoop loop;
  private final TerminalState state;
  private final KeyDispatcher keys;
  private final Panel panel;
  private final String folderName;
  private final Screen screen;
  private final Attention attention;
  private final ExternalEditor externalEditor = new ExternalEditor(System.getenv());

  TerminalWindow(
      Tty tty,
      UiLoop loop,
      TerminalState state,
      KeyDispatcher keys,
      Panel panel,
      String folderName) {
    this.tty = tty;
    this.loop = loop;
    this.state = state;
    this.keys = keys;
    this.panel = panel;
    this.folderName = folderName;
    this.screen = new Screen(tty, System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
    this.attention = new Attention(tty::ringBell);
  }

  /** {@code ended} gets the exit code when a signal or a hang-up should end the program. */
  void listen(IntConsumer ended) {
    keys.bind(Key.Action.CLEAR_SCREEN, screen::clear);
    keys.bind(Key.Action.SUSPEND, this::suspend);
    tty.listen(this::read, () -> loop.execute(() -> {}), ended);
  }

  void copyToClipboard(String text) {
    tty.copyToClipboard(text);
  }

  int width() {
    return screen.width();
  }

  void draw() {
    screen.measure();
    keys.catchUp();
    state.permission().advance(screen.width(), state.overlays().isOpen() || tty.isLent());
    boolean asking = state.permission().isOpen();
    attention.follow(state.turn().isRunning(), asking);
    if (tty.isLent()) {
      return;
    }
    String title = state.facts().title();
    tty.setTitle(attention.windowTitle(title.isEmpty() ? folderName : title));
    if (state.overlays().current() instanceof Pager pager) {
      screen.drawPage(
          pager.rows(screen.width(), screen.height(), asking ? "● Waiting for you" : ""));
    } else {
      Screen.Frame frame = panel.frame(screen.width(), screen.height());
      screen.draw(state.transcript().takeSettled(), frame);
    }
  }

  /** Prints what has settled, and takes the panel away. */
  void closePanel() {
    screen.measure();
    screen.draw(state.transcript().takeSettled(), Screen.Frame.NONE);
  }

  /**
   * Ends an external editor before the last rows are printed, since it may still own the screen.
   */
  void endExternalEditor() throws IOException {
    externalEditor.close();
  }

  @Override
  public void close() throws IOException {
    tty.close();
  }

  /** Runs on the thread that reads keys. */
  private void read(Key key) {
    if (key.action() == Key.Action.EXTERNAL_EDITOR) {
      // The thread that reads keys waits for the editor, so that it does not take the editor's
      // keys.
      CompletableFuture.supplyAsync(this::lendTerminal, loop).join().ifPresent(this::editOutside);
    } else {
      loop.execute(
          () -> {
            attention.keyPressed(key);
            keys.press(key);
          });
    }
  }

  /** Gives the draft, unless this is no moment to edit it. */
  private Optional<String> lendTerminal() {
    keys.catchUp();
    if (!keys.isDraftSettled()) {
      return Optional.empty();
    }
    state.permission().giveUpFocus();
    closePanel();
    tty.lend();
    return Optional.of(state.editor().text());
  }

  private void editOutside(String draft) {
    Runnable outcome;
    try {
      String edited = externalEditor.edit(draft);
      outcome = () -> state.editor().takeEdited(draft, edited);
    } catch (IOException e) {
      outcome =
          () -> state.transcript().notice(Style.BAD, e.getMessage() + " The draft is as it was.");
    }
    CompletableFuture.runAsync(tty::reclaim, loop).thenRunAsync(outcome, loop).join();
  }

  private void suspend() {
    closePanel();
    try {
      tty.suspend();
    } catch (IOException e) {
      state.transcript().notice(Style.BAD, "Cannot suspend: " + e.getMessage());
    }
  }
}
