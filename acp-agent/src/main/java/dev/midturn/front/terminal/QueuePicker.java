package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.QueueActions;
import dev.midturn.front.terminal.agent.QueuedInput;
import dev.midturn.front.terminal.agent.ZcoderLimits;
import dev.midturn.front.terminal.command.LocalCommand;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.dialect.MidturnInput.Timing;
import dev.midturn.protocol.id.InputId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The list in which what waits is edited, moved, re-timed and dropped. */
final class QueuePicker {
  private static final String GONE = "no longer waits";

  /** What an input can be made. A follow-up has no timing. */
  private enum When {
    NOW("Now", "a running command becomes a job", Timing.NOW),
    HOLD("Before the next change", "holds edits and commands", Timing.HOLD),
    AFTER_BATCH("After this step", "holds nothing", Timing.AFTER_BATCH),
    FOLLOW_UP("When the task is done", "as a follow-up", null);

    private final String label;
    private final String effect;
    private final @Nullable Timing timing;

    When(String label, String effect, @Nullable Timing timing) {
      this.label = label;
      this.effect = effect;
      this.timing = timing;
    }
  }

  private final TerminalState state;
  private final QueueActions changes;
  private @Nullable Picker<InputId> picker;

  QueuePicker(TerminalState state, QueueActions changes) {
    this.state = state;
    this.changes = changes;
  }

  /**
   * {@code /queue} opens the list. With arguments, or if the queue cannot be edited, it goes to the
   * agent.
   */
  LocalCommand command() {
    return new LocalCommand(
        "queue",
        "[resume | clear]",
        "Show and change what waits, or deliver what is parked",
        none -> open(),
        arguments -> arguments.isEmpty() && changes.arePossible());
  }

  boolean isOpen() {
    return picker != null && picker.equals(state.overlays().current());
  }

  void open() {
    if (!changes.arePossible()) {
      state
          .transcript()
          .notice(Style.WARNING, ZcoderLimits.lacks("edit, move or re-time what waits"));
    } else if (state.waiting().isEmpty()) {
      state.transcript().notice(Style.FAINT, "Nothing is waiting.");
    } else {
      picker =
          new Picker<InputId>("Queue")
              .on(Key.Action.ENTER, "enter edit", ifWaiting(this::edit))
              .on(Key.Action.TAB, "tab when", ifWaiting(this::chooseWhen))
              .onStaying(Key.Action.LEFT, "←→ move", ifWaiting(it -> changes.move(it, true)))
              .onStaying(Key.Action.RIGHT, "", ifWaiting(it -> changes.move(it, false)))
              .onStaying(Key.Action.DELETE, "del drop", ifWaiting(changes::drop))
              .onStaying(Key.Action.END_OF_INPUT, "", ifWaiting(changes::drop));
      state.overlays().open(picker);
      refresh();
    }
  }

  /**
   * Brings an open list up to date. What has left the queue keeps its row, so that a key that was
   * meant for it cannot hit its neighbour.
   */
  void refresh() {
    if (picker == null || !isOpen()) {
      return;
    }
    List<Picker.Item<InputId>> items = new ArrayList<>();
    for (QueuedInput input : state.waiting()) {
      items.add(
          new Picker.Item<>(
              input.id(), input.typed(), input.kind() + Rows.SEPARATOR + input.landingInWords()));
    }
    for (int row = 0; row < picker.items().size(); row++) {
      Picker.Item<InputId> item = picker.items().get(row);
      if (items.stream().noneMatch(listed -> listed.value().equals(item.value()))) {
        items.add(Math.min(row, items.size()), new Picker.Item<>(item.value(), item.label(), GONE));
      }
    }
    picker.show(items);
  }

  private Consumer<InputId> ifWaiting(Consumer<QueuedInput> action) {
    return id ->
        state
            .turn()
            .queue()
            .find(id)
            .ifPresentOrElse(
                action,
                () -> state.transcript().notice(Style.WARNING, "Too late: it " + GONE + "."));
  }

  private void edit(QueuedInput input) {
    state.permission().giveUpFocus();
    state.queuedDraft().open(input);
    state.completions().dismiss();
  }

  private void chooseWhen(QueuedInput input) {
    Timing current = input.followUp() ? null : input.item().timing();
    Picker<When> choices =
        new Picker<When>("When")
            .show(
                Stream.of(When.values())
                    .map(it -> new Picker.Item<>(it, it.label, it.effect))
                    .toList())
            .on(
                Key.Action.ENTER,
                "enter choose",
                when -> ifWaiting(it -> changes.retime(it, when.timing)).accept(input.id()));
    Stream.of(When.values()).filter(when -> when.timing == current).forEach(choices::select);
    state.overlays().open(choices);
  }
}
