package dev.midturn.terminal;

import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.acp.SessionUpdate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What each key does. */
final class Controls {
  /** What keys do to the program as a whole. */
  interface Program {
    void quit();

    void suspend();

    void clearScreen();
  }

  private static final String KEYS =
      """
      - `Enter` sends. During a turn it steers: the text goes in after the current step.
      - `Ctrl+G` queues a follow-up, for when the task is done.
      - `Alt+Enter`, `Shift+Enter` or `Ctrl+J` starts a new line.
      - `Esc` stops the current step. Your draft stays.
      - `Alt+Up` takes the queued text back into the editor.
      - `Ctrl+O` switches between a permission question and the editor.
      - `Ctrl+C` stops the turn, then clears the draft, then quits. `Ctrl+D` quits.

      - `!COMMAND` runs a shell command and adds its output to the conversation.
      """;

  private final Conversation conversation;
  private final Progress progress;
  private final Draft draft;
  private final Dialog dialog;
  private final Status status;
  private final Transcript transcript;
  private final TerminalClient.Escape escape;
  private final Program program;

  /** Keys that wait until the agent has answered an earlier one. */
  private final Deque<Key> waiting = new ArrayDeque<>();

  private boolean aboutToQuit;

  Controls(
      Conversation conversation,
      Progress progress,
      Draft draft,
      Dialog dialog,
      Status status,
      Transcript transcript,
      TerminalClient.Escape escape,
      Program program) {
    this.conversation = conversation;
    this.progress = progress;
    this.draft = draft;
    this.dialog = dialog;
    this.status = status;
    this.transcript = transcript;
    this.escape = escape;
    this.program = program;
  }

  void press(Key key) {
    if (key.action() == Key.Action.INTERRUPT) {
      interrupt(); // Never waits, so that it is a way out when the agent hangs.
    } else if (key.action() != Key.Action.UNKNOWN) {
      aboutToQuit = false;
      waiting.add(key);
      catchUp();
    }
  }

  /** Obeys the keys that have waited, as far as it can. */
  void catchUp() {
    while (!waiting.isEmpty() && !conversation.isUndecided()) {
      Key key = waiting.remove();
      // One pressed before its user could see a refusal must not send the refused text elsewhere.
      if (!key.sends() || !conversation.wasRefusedAfter(key.nanos())) {
        obey(key);
      }
    }
  }

  /** The keys worth naming now, the most useful first. Only those that can work are offered. */
  List<String> hints() {
    List<String> hints = new ArrayList<>();
    if (aboutToQuit) {
      return List.of("ctrl+c again to quit");
    } else if (!progress.isOpen()) {
      return List.of();
    } else if (dialog.isFocused()) {
      return List.of("enter choose", "ctrl+o editor", escapeHint());
    } else if (dialog.isOpen()) {
      hints.add("ctrl+o answer");
    }
    boolean running = progress.isRunning();
    offer(hints, !running, "enter send");
    offer(hints, running && conversation.canSteer(), "enter steer");
    offer(hints, running, escapeHint());
    offer(hints, running && conversation.canFollowUp(), "ctrl+g follow-up");
    offer(hints, conversation.canTakeBack() && !progress.queue().isEmpty(), "alt+↑ take back");
    offer(hints, !running, "/help");
    offer(hints, !running, "alt+enter new line");
    offer(hints, !running && draft.isEmpty(), "ctrl+d quit");
    return hints;
  }

  private static void offer(List<String> hints, boolean works, String hint) {
    if (works) {
      hints.add(hint);
    }
  }

  private String escapeHint() {
    boolean sends = escape == TerminalClient.Escape.SEND && conversation.canGoOnWithQueue();
    return sends && progress.queue().stream().anyMatch(input -> !input.parked())
        ? "esc send now"
        : "esc stop";
  }

  private void obey(Key key) {
    switch (key.action()) {
      case ESCAPE -> stopStep();
      case SWITCH_FOCUS -> dialog.switchFocus(key);
      case SUSPEND -> program.suspend();
      case CLEAR_SCREEN -> program.clearScreen();
      default -> {
        if (!dialog.isFocused() || !dialog.press(key)) {
          obeyInEditor(key);
        }
      }
    }
  }

  private void obeyInEditor(Key key) {
    if (key.sends()) {
      send(key.action() == Key.Action.FOLLOW_UP);
    } else if (key.action() == Key.Action.TAKE_BACK && conversation.canTakeBack()) {
      conversation.takeBack();
    } else if (key.action() == Key.Action.END_OF_INPUT && draft.isEmpty()) {
      program.quit();
    } else if (key.action() == Key.Action.TAB && !status.completions(draft.text()).isEmpty()) {
      draft.replace("/" + status.completions(draft.text()).get(0).name() + " ");
    } else {
      draft.edit(key);
    }
    if (draft.isEmpty()) {
      conversation.forgetProblem();
    }
  }

  private void send(boolean followUp) {
    String command = status.command(draft.text());
    if (command.equals(Status.EXIT)) {
      draft.clear();
      program.quit();
    } else if (command.equals(Status.HELP)) {
      draft.clear();
      transcript.notice(
          Style.PLAIN,
          KEYS + status.completions("/").stream().map(Controls::describe).collect(joining()));
    } else if (!draft.text().isBlank()) {
      conversation.send(command, followUp);
    }
  }

  private static String describe(SessionUpdate.Command command) {
    return "- `/"
        + command.name()
        + (command.input() == null ? "" : " " + command.input().hint())
        + "` "
        + command.description()
        + ".\n";
  }

  private void stopStep() {
    if (!progress.isRunning()) {
      return;
    }
    if (escape == TerminalClient.Escape.SEND) {
      conversation.interrupt();
      return;
    }
    if (conversation.canTakeBack()) {
      conversation.takeBack();
    }
    conversation.cancel();
  }

  private void interrupt() {
    if (aboutToQuit) {
      program.quit();
    } else if (progress.isRunning() && !progress.isStopping()) {
      conversation.cancel();
    } else if (!draft.isEmpty() && !conversation.isUndecided()) {
      draft.clear();
      conversation.forgetProblem();
    } else {
      aboutToQuit = true;
    }
  }
}
