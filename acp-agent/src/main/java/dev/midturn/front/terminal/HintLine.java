package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.InputSender;
import dev.midturn.front.terminal.agent.PermissionPrompt;
import dev.midturn.front.terminal.agent.QueueActions;
import dev.midturn.front.terminal.agent.QueuedInput;
import dev.midturn.front.terminal.screen.Rows;
import java.util.ArrayList;
import java.util.List;

/** Which keys the row under the editor names. */
record HintLine(
    TerminalState state,
    InputSender sender,
    QueueActions changes,
    KeyDispatcher keys,
    Escape escape) {
  /** The keys worth naming now, the most useful first. Only those that can work are offered. */
  List<String> hints() {
    PermissionPrompt permission = state.permission();
    List<String> hints = new ArrayList<>();
    if (keys.isAboutToQuit()) {
      return List.of("ctrl+c again to quit");
    } else if (!state.turn().isOpen()) {
      return List.of();
    } else if (permission.isFocused()) {
      return List.of(
          "enter choose",
          sender.wouldHold() ? "or type what to do instead" : "ctrl+o editor",
          escapeHint());
    } else if (state.queuedDraft().isOpen()) {
      return List.of("enter save", "esc keep the old text");
    }
    List<QueuedInput> queue = state.waiting();
    boolean running = state.turn().isRunning();
    boolean empty = state.editor().isEmpty();
    boolean hurries =
        empty && changes.arePossible() && state.turn().queue().steerToHurry().isPresent();
    boolean instead = permission.isOpen() && sender.wouldHold();
    offer(hints, permission.isOpen(), "ctrl+o answer");
    offer(hints, !running, "enter send");
    offer(
        hints,
        running && sender.canSteer(),
        hurries ? "enter steer now" : instead ? "enter do this instead" : "enter steer");
    offer(hints, state.editor().isAtFold(), "tab unfold");
    offer(hints, permission.isOpen() && !empty, "esc clear");
    offer(hints, running && !permission.isOpen(), escapeHint());
    offer(hints, changes.arePossible() && !queue.isEmpty(), "ctrl+q edit");
    offer(hints, empty && !state.children().working().isEmpty(), "/agents");
    offer(hints, running && sender.canFollowUp(), "ctrl+g follow-up");
    offer(hints, sender.canTakeBack() && !queue.isEmpty(), "alt+↑ take back");
    offer(hints, !running && empty, "/help");
    offer(hints, !running, "@ file");
    offer(hints, !running && empty, "ctrl+r history");
    offer(hints, !running && !empty, "alt+enter new line");
    offer(hints, !running && !empty, "ctrl+x $EDITOR");
    offer(hints, !running && empty, "ctrl+d quit");
    return hints;
  }

  private static void offer(List<String> hints, boolean works, String hint) {
    if (works) {
      hints.add(hint);
    }
  }

  private String escapeHint() {
    List<QueuedInput> queue = state.waiting();
    List<QueuedInput> due = queue.stream().filter(input -> !input.item().parked()).toList();
    if (escape == Escape.RESTORE) {
      return sender.canTakeBack() && !queue.isEmpty()
          ? "esc stop, take back " + name(queue)
          : "esc stop";
    }
    return sender.canGoOnWithQueue() && !due.isEmpty() ? "esc stop, send " + name(due) : "esc stop";
  }

  private static String name(List<QueuedInput> inputs) {
    boolean alike = inputs.stream().map(QueuedInput::kind).distinct().count() == 1;
    return alike ? Rows.count(inputs.size(), inputs.get(0).kind()) : inputs.size() + " queued";
  }
}
