package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.InputSender;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Screen;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/**
 * Lays out what stands under the transcript: the agents, the queue, a question, the status line and
 * the editor.
 */
record Panel(
    TerminalState state,
    InputSender sender,
    HintLine hintLine,
    QueuePicker queuePicker,
    AgentPicker agentPicker,
    Supplier<String> place) {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

  /** Lays out the panel. On a small screen the most important parts get their rows first. */
  Screen.Frame frame(int width, int height) {
    queuePicker.refresh();
    agentPicker.refresh();
    int tick = (int) (state.turn().elapsed().toMillis() / 100 % SPINNER.length());
    String spinner = SPINNER.substring(tick, tick + 1);
    Screen.Frame input =
        state.overlays().current() instanceof Picker<?> picker
            ? picker.frame(width, Math.max(1, height / 2))
            : editor(width, Math.max(1, height / 3));
    boolean typing = !state.overlays().isOpen();
    Room room = new Room(height - input.rows().size());
    List<AttributedString> question = room.first(state.permission().rows(width));
    List<AttributedString> status = room.first(List.of(new StatusLine(state).row(spinner, width)));
    List<AttributedString> problem = room.first(typing ? problem(width) : List.of());
    List<AttributedString> below = room.first(typing ? below(width, height / 3) : List.of());
    List<AttributedString> queue =
        room.first(
            queuePicker.isOpen()
                ? List.of()
                : QueueRows.of(state, width, Math.max(1, Math.min(room.left, height / 4))));
    List<AttributedString> agents =
        room.first(
            agentPicker.isOpen()
                ? List.of()
                : AgentRows.of(state.children(), spinner, width, Math.min(room.left, height / 3)));
    List<AttributedString> gap = room.first(List.of(gap(width)));

    List<AttributedString> rows =
        new ArrayList<>(Rows.last(state.transcript().live(spinner), room.left));
    Stream.of(gap, agents, queue, question, status, problem).forEach(rows::addAll);
    int cursorRow = rows.size() + input.cursorRow();
    rows.addAll(input.rows());
    rows.addAll(below);
    return new Screen.Frame(rows, cursorRow, input.beforeCursor(), input.showsCursor());
  }

  /**
   * The row between transcript and panel has the folder and the branch, for which the status line
   * is too full.
   */
  private AttributedString gap(int width) {
    AttributedString label = Rows.clip(Style.FAINT.of(place.get()), width);
    return label.length() == 0
        ? label
        : Rows.join(Rows.spaces(width - label.columnLength()), label);
  }

  private Screen.Frame editor(int width, int height) {
    Screen.Frame typed = state.editor().frame(width, height, !state.permission().isFocused());
    if (!state.editor().isEmpty() || state.queuedDraft().isOpen() || !typed.showsCursor()) {
      return typed;
    }
    String invitation =
        !state.turn().isRunning()
            ? "Type a task"
            : state.permission().isOpen() && sender.wouldHold()
                ? "Type what to do instead"
                : sender.canSteer() ? "Type to steer while it works" : "";
    return new Screen.Frame(
        List.of(Rows.clip(Rows.join(typed.beforeCursor(), Style.FAINT.of(invitation)), width)),
        0,
        typed.beforeCursor(),
        true);
  }

  private List<AttributedString> problem(int width) {
    String problem = state.editor().problem();
    return problem.isEmpty() ? List.of() : Rows.wrap(Style.BAD.of(problem), width);
  }

  /** What the word at the cursor could become, or else the attachments and the keys. */
  private List<AttributedString> below(int width, int height) {
    List<AttributedString> completions = state.completions().rows(width, height);
    if (!completions.isEmpty()) {
      return completions;
    }
    List<String> attached = state.mentions().names(state.editor().text());
    AttributedString hints = Rows.hints(hintLine.hints(), width);
    return attached.isEmpty()
        ? List.of(hints)
        : List.of(Rows.clip(Style.ACCENT.of("  + " + String.join(", ", attached)), width), hints);
  }

  private static final class Room {
    private int left;

    Room(int rows) {
      this.left = rows;
    }

    /** As many of {@code rows} as there is room for. */
    List<AttributedString> first(List<AttributedString> rows) {
      List<AttributedString> taken = rows.subList(0, Math.min(left, rows.size()));
      left -= taken.size();
      return taken;
    }
  }
}
