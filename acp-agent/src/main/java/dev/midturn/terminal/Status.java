package dev.midturn.terminal;

import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.SessionUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the agent has said about the session itself: its model, its usage and its commands. */
final class Status {
  static final String HELP = "help";
  static final String EXIT = "exit";

  private static final List<SessionUpdate.Command> OWN_COMMANDS =
      List.of(
          new SessionUpdate.Command(HELP, "Show the keys and the commands", null),
          new SessionUpdate.Command(EXIT, "Leave; the session is kept", null));

  private List<SessionUpdate.Command> commands = OWN_COMMANDS;
  private String model = "";
  private SessionUpdate.@Nullable ContextUsage usage;

  /** Ignores updates that are about something else. */
  void take(SessionUpdate update) {
    if (update instanceof SessionUpdate.Commands announced) {
      commands =
          Stream.concat(announced.availableCommands().stream(), OWN_COMMANDS.stream()).toList();
    } else if (update instanceof SessionUpdate.Config config) {
      configure(config.configOptions());
    } else if (update instanceof SessionUpdate.ContextUsage latest) {
      usage = latest;
    }
  }

  void configure(List<ConfigOption> options) {
    for (ConfigOption option : options) {
      if (option instanceof ConfigOption.Select select && "model".equals(select.category())) {
        model =
            select.options().stream()
                .filter(choice -> select.currentValue().equals(choice.value()))
                .map(ConfigOption.Choice::name)
                .findFirst()
                .orElse(select.currentValue());
      }
    }
  }

  List<String> facts() {
    List<String> facts = new ArrayList<>();
    if (!model.isEmpty()) {
      facts.add(model);
    }
    if (usage != null && usage.size() > 0) {
      facts.add(Math.round(100.0 * usage.used() / usage.size()) + "% of context");
    }
    if (usage != null && usage.cost() != null) {
      facts.add(
          String.format(Locale.ROOT, "%.2f %s", usage.cost().amount(), usage.cost().currency()));
    }
    return facts;
  }

  /** The name of the command that {@code text} calls; empty for any other text. */
  String command(String text) {
    String word = text.split("\\s", 2)[0];
    return commands.stream()
        .map(SessionUpdate.Command::name)
        .filter(name -> word.equals("/" + name))
        .findFirst()
        .orElse("");
  }

  /** The commands that {@code text} is the beginning of. */
  List<SessionUpdate.Command> completions(String text) {
    return commands.stream()
        .filter(command -> !text.isEmpty() && ("/" + command.name()).startsWith(text))
        .toList();
  }
}
