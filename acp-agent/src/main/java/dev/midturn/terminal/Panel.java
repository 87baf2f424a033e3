package dev.midturn.terminal;

import dev.midturn.port.Excerpt;
import dev.midturn.protocol.acp.SessionUpdate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/**
 * Lays out what stands under the transcript: the queue, a question, the status line and the editor.
 */
record Panel(
    Transcript transcript,
    Conversation conversation,
    Progress progress,
    Dialog dialog,
    Status status,
    Draft draft,
    Controls controls) {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final String SEPARATOR = " · ";

  /** On a small screen the rows are given out in order of need, not in order of place. */
  Screen.Frame frame(int width, int height) {
    int tick = (int) (progress.elapsed().toMillis() / 100 % SPINNER.length());
    String spinner = SPINNER.substring(tick, tick + 1);
    Screen.Frame editor = editor(width, Math.max(1, height / 3));
    Room room = new Room(height - editor.rows().size());
    List<AttributedString> question = room.first(dialog.rows(width));
    List<AttributedString> statusLine =
        room.first(List.of(Rows.clip(statusLine(spinner, width), width)));
    List<AttributedString> problem =
        room.first(
            conversation.problem().isEmpty()
                ? List.of()
                : Rows.wrap(Style.BAD.of(conversation.problem()), width));
    List<AttributedString> below = room.first(below(width, Math.max(1, height / 3)));
    List<AttributedString> queue =
        room.first(queue(width, Math.max(1, Math.min(room.left, height / 4))));
    List<AttributedString> gap = room.first(List.of(AttributedString.EMPTY));
    List<AttributedString> rows = new ArrayList<>(Rows.last(transcript.live(spinner), room.left));
    Stream.of(gap, queue, question, statusLine, problem).forEach(rows::addAll);
    int cursorRow = rows.size() + editor.cursorRow();
    rows.addAll(editor.rows());
    rows.addAll(below);
    return new Screen.Frame(rows, cursorRow, editor.beforeCursor(), editor.showsCursor());
  }

  private Screen.Frame editor(int width, int height) {
    Screen.Frame typed = draft.frame(width, height, !dialog.isFocused());
    if (!draft.isEmpty() || !typed.showsCursor()) {
      return typed;
    }
    String invitation =
        !progress.isRunning()
            ? "Type a task"
            : conversation.canSteer() ? "Type to steer while it works" : "";
    return new Screen.Frame(
        List.of(Rows.clip(Rows.join(typed.beforeCursor(), Style.FAINT.of(invitation)), width)),
        0,
        typed.beforeCursor(),
        true);
  }

  private AttributedString statusLine(String spinner, int width) {
    List<String> facts = new ArrayList<>(status.facts());
    AttributedString state;
    if (dialog.isOpen()) {
      state = Style.WARNING.of("● Waiting for you");
    } else if (progress.isRunning()) {
      String doing = activity();
      Duration time = progress.elapsed();
      state =
          Style.ACCENT.of(
              spinner
                  + " "
                  + doing
                  + " "
                  + (time.toMinutes() > 0 ? time.toMinutes() + "m " : "")
                  + time.toSecondsPart()
                  + "s");
    } else {
      state = Style.FAINT.of(progress.isOpen() ? "○ Ready" : "○ Starting");
    }
    facts.add(0, "");
    return Rows.join(state, Style.FAINT.of(fit(facts, width - state.length())));
  }

  private String activity() {
    if (conversation.isSlow()) {
      return "Waiting for the agent";
    }
    return progress.isStopping() ? "Stopping" : progress.isCompacting() ? "Compacting" : "Working";
  }

  private List<AttributedString> queue(int width, int height) {
    List<Pending> queue = progress.queue();
    int shown = queue.size() <= height ? queue.size() : height - 1;
    List<AttributedString> rows = new ArrayList<>();
    for (Pending input : queue.subList(0, shown)) {
      AttributedString label =
          input.parked()
              ? Style.WARNING.of("↳ parked: ")
              : Style.ACCENT.of(input.followUp() ? "↳ follow-up: " : "↳ steer: ");
      rows.add(
          Rows.clip(
              Rows.join(label, Style.PLAIN.of(Excerpt.firstLine(input.text(), 2 * width))), width));
    }
    if (shown < queue.size()) {
      rows.add(Style.FAINT.of("↳ " + (queue.size() - shown) + (shown == 0 ? " queued" : " more")));
    }
    return rows;
  }

  /** The commands that the draft could become, or else the keys. */
  private List<AttributedString> below(int width, int height) {
    List<SessionUpdate.Command> commands = status.completions(draft.text());
    if (commands.isEmpty()) {
      return List.of(Rows.clip(Style.FAINT.of("  " + fit(controls.hints(), width - 2)), width));
    }
    return commands.stream()
        .limit(height)
        .map(
            command ->
                Rows.clip(
                    Rows.join(
                        Style.ACCENT.of(String.format("  /%-8s ", command.name())),
                        Style.FAINT.of(command.description())),
                    width))
        .toList();
  }

  /** The first item, and as many of those after it as fit. */
  private static String fit(List<String> items, int width) {
    int count = items.size();
    while (count > 1 && String.join(SEPARATOR, items.subList(0, count)).length() > width) {
      count--;
    }
    return String.join(SEPARATOR, items.subList(0, count));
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
