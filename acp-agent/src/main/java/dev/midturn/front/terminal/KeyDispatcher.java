package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.InputSender;
import dev.midturn.front.terminal.agent.PermissionPrompt;
import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.overlay.Overlay;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What each key does. It goes to the first of these that wants it: an open overlay, a question with
 * the focus, the completions, the editor.
 */
final class KeyDispatcher {
  /**
   * What other programs take as an answer. "No" is left out: as a steer it holds the call, as
   * meant.
   */
  private static final Pattern SHORT_ANSWER = Pattern.compile("(?i)[yna]|yes|ok|always");

  private final TerminalState state;
  private final InputSender sender;
  private final DraftRouter router;
  private final Escape escape;

  /** What keys do whoever has the focus, unless an overlay is open. */
  private final Map<Key.Action, Runnable> shortcuts = new EnumMap<>(Key.Action.class);

  private final Runnable quit;

  /** Keys that wait until the agent has answered an earlier one. */
  private final Deque<Key> waiting = new ArrayDeque<>();

  private boolean aboutToQuit;

  KeyDispatcher(
      TerminalState state, InputSender sender, DraftRouter router, Escape escape, Runnable quit) {
    this.state = state;
    this.sender = sender;
    this.router = router;
    this.escape = escape;
    this.quit = quit;
  }

  void bind(Key.Action key, Runnable action) {
    shortcuts.put(key, action);
  }

  void press(Key key) {
    if (key.action() == Key.Action.INTERRUPT) {
      // This key never waits for an answer, so that it is a way out when the agent hangs.
      interrupt();
    } else if (key.action() != Key.Action.UNKNOWN) {
      aboutToQuit = false;
      waiting.add(key);
      catchUp();
    }
  }

  /** Obeys the keys that have waited, as far as it can. */
  void catchUp() {
    while (!waiting.isEmpty() && !sender.isUndecided()) {
      Key key = waiting.remove();
      // An Enter that was pressed before a refusal could be seen must not send the refused text
      // again as something else.
      if (!key.sends() || !state.editor().wasRefusedAfter(key.nanos())) {
        obey(key);
      }
    }
  }

  /** Whether the draft is as the user sees it, with no key and no answer still to change it. */
  boolean isDraftSettled() {
    return waiting.isEmpty() && !sender.isUndecided() && !state.overlays().isOpen();
  }

  boolean isAboutToQuit() {
    return aboutToQuit;
  }

  private void obey(Key key) {
    PermissionPrompt permission = state.permission();
    Overlay overlay = state.overlays().current();
    if (key.action() == Key.Action.SWITCH_FOCUS && overlay == null) {
      permission.switchFocus(key);
    } else if (overlay != null) {
      overlay.press(key);
      permission.holdOff();
    } else if (shortcuts.containsKey(key.action())) {
      shortcuts.get(key.action()).run();
    } else if (permission.isFocused() && key.action() == Key.Action.ESCAPE) {
      stopStep();
    } else if (!(permission.isFocused() && permission.press(key))
        && !state.completions().press(key)) {
      obeyInEditor(key);
    }
  }

  private void obeyInEditor(Key key) {
    InputEditor editor = state.editor();
    if (key.sends() && isMeantAsAnswer(editor.text())) {
      editor.clear();
      state.permission().takeFocus();
      state
          .transcript()
          .notice(
              Style.WARNING,
              "Not sent. To answer, press an option's number and Enter. Any other text steers.");
    } else if (key.sends()) {
      router.send(key.action() == Key.Action.FOLLOW_UP);
    } else if (key.action() == Key.Action.ESCAPE && state.queuedDraft().isOpen()) {
      state.queuedDraft().close();
    } else if (key.action() == Key.Action.ESCAPE && state.permission().isOpen()) {
      editor.exchange(""); // Only an Esc at the question itself stops its call.
    } else if (key.action() == Key.Action.ESCAPE) {
      stopStep();
    } else if (key.action() == Key.Action.TAKE_BACK && sender.canTakeBack()) {
      takeBack();
    } else if (key.action() == Key.Action.END_OF_INPUT && editor.isEmpty()) {
      quit.run();
    } else if (key.action() == Key.Action.TEXT && editor.isAtWordStart()) {
      editor.edit(Key.text(state.mentions().fromPaste(key.text())));
    } else {
      editor.edit(key);
    }
    if (key.sends() || key.action() == Key.Action.UP || key.action() == Key.Action.DOWN) {
      // An open menu would take the next Up, which is meant for the history.
      state.completions().dismiss();
    }
    if (editor.isEmpty() && !key.sends()) {
      editor.forgetProblem();
    }
  }

  private boolean isMeantAsAnswer(String text) {
    return state.permission().isOpen()
        && !state.queuedDraft().isOpen()
        && SHORT_ANSWER.matcher(text.strip()).matches();
  }

  private void stopStep() {
    if (!state.turn().isRunning()) {
      return;
    }
    if (escape == Escape.SEND) {
      sender.interrupt();
      return;
    }
    if (sender.canTakeBack()) {
      takeBack();
    }
    sender.cancel();
  }

  private void takeBack() {
    state.queuedDraft().handBack();
    sender.takeBack();
  }

  private void interrupt() {
    if (aboutToQuit) {
      quit.run();
    } else if (state.overlays().isOpen()) {
      state.overlays().close();
      state.permission().holdOff();
    } else if (state.turn().isRunning() && !state.turn().isStopping()) {
      sender.cancel();
    } else if (state.queuedDraft().isOpen() && !sender.isUndecided()) {
      state.queuedDraft().close();
    } else if (!state.editor().isEmpty() && !sender.isUndecided()) {
      state.editor().clear();
    } else {
      aboutToQuit = true;
    }
  }
}
