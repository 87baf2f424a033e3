package dev.midturn.front.terminal.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.midturn.config.Settings;
import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.client.AgentClient;
import java.util.ArrayList;
import java.util.List;

/** {@code /model}, {@code /effort} and {@code /approve}. The choices are those of the session. */
public record OptionCommands(
    AgentClient client,
    AwaitedAnswers answers,
    TurnTracker turn,
    SessionFacts facts,
    OverlaySlot overlays,
    TranscriptView transcript) {
  public List<LocalCommand> commands() {
    return List.of(
        command("model", "[NAME]", "Choose the model", SessionFacts.MODEL),
        command("effort", "[LEVEL]", "Choose how hard the model thinks", SessionFacts.EFFORT),
        command(
            "approve", "[POLICY]", "Choose what runs without a question", SessionFacts.APPROVAL));
  }

  private LocalCommand command(String name, String hint, String description, String optionId) {
    return new LocalCommand(
        name,
        hint,
        description,
        typed ->
            choose(facts.option(optionId).orElseThrow(() -> notOffered(name, optionId)), typed));
  }

  private static NotSent notOffered(String name, String optionId) {
    return new NotSent(
        optionId.equals(SessionFacts.APPROVAL)
            ? "the server sets the approval policy, with `midturn serve --approve`."
            : "this connection cannot change the " + name + ". One to a ws:// address can.");
  }

  /** A value is taken only when it is typed out. A part of one opens the list at its matches. */
  private void choose(ConfigOption.Select option, String typed) throws NotSent {
    List<Picker.Item<String>> items = new ArrayList<>();
    for (ConfigOption.Choice choice : option.options()) {
      String value = choice.value();
      if (typed.equalsIgnoreCase(value)) {
        set(option, requireNonNull(value));
        return;
      } else if (value != null) {
        String detail = choice.name().equals(value) ? "" : choice.name();
        items.add(
            new Picker.Item<>(
                value, value.equals(option.currentValue()) ? value + " ✓" : value, detail));
      }
    }
    boolean isModel = option.id().equals(SessionFacts.MODEL);
    String note = isModel ? "Or type any PROVIDER/NAME. `midturn models` lists them." : "";
    if (isModel && (typed.matches("\\S+/\\S+") || typed.equals(Settings.DEMO))) {
      set(option, typed);
      return;
    }
    Picker<String> picker =
        new Picker<String>(option.name()).show(items).searchFor(typed).note(note);
    if (picker.selection().isEmpty()) {
      String values = items.stream().map(Picker.Item::value).collect(joining(", "));
      throw new NotSent((typed + " is not one of: " + values + ". " + note).strip());
    }
    overlays.open(
        picker
            .select(option.currentValue())
            .on(Key.Action.ENTER, "enter choose", value -> set(option, value)));
  }

  private void set(ConfigOption.Select option, String value) {
    boolean waits = turn.isRunning() && !option.id().equals(SessionFacts.APPROVAL);
    answers.await(
        client.agent().setConfigOption(new ConfigOption.Change(turn.session(), option.id(), value)),
        all -> {
          facts.configure(all.configOptions());
          String label = facts.option(option.id()).map(SessionFacts::label).orElse(value);
          transcript.notice(
              Style.FAINT, option.name() + ": " + label + (waits ? ", from the next turn" : ""));
        });
  }
}
