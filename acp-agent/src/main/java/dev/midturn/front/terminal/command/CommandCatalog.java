package dev.midturn.front.terminal.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.editor.Completer;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.protocol.acp.SessionUpdate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The terminal's own slash commands, and those that the agent has announced. */
public final class CommandCatalog implements Completer {
  private static final int MAX_SUGGESTIONS = 3;

  private final SessionFacts facts;
  private final Map<String, LocalCommand> own = new LinkedHashMap<>();

  public CommandCatalog(SessionFacts facts) {
    this.facts = facts;
  }

  /** Adds a command, which hides one of the agent's with the same name. */
  public void add(LocalCommand command) {
    own.put(command.name(), command);
  }

  public Optional<LocalCommand> local(String name) {
    return Optional.ofNullable(own.get(name));
  }

  /** In the order of the alphabet. */
  public List<SessionUpdate.Command> all() {
    Map<String, SessionUpdate.Command> byName = new TreeMap<>();
    facts.commands().forEach(command -> byName.put(command.name(), command));
    own.forEach((name, command) -> byName.put(name, command.announced()));
    return List.copyOf(byName.values());
  }

  /** Refuses an unknown command. If the agent has announced none, any name may be its own. */
  public void check(String name) throws NotSent {
    List<String> names = all().stream().map(SessionUpdate.Command::name).toList();
    if (names.contains(name)) {
      return;
    }
    String near = near(name.toLowerCase(Locale.ROOT), names);
    if (!near.isEmpty() || !facts.commands().isEmpty()) {
      throw new NotSent(
          "there is no /"
              + name
              + (near.isEmpty() ? ". /help lists the commands." : ". Did you mean " + near + "?")
              + " A space before the slash sends it as text.");
    }
  }

  @Override
  public List<Picker.Item<Completion>> complete(String beforeCursor) {
    if (!beforeCursor.startsWith("/")) {
      return List.of();
    }
    return all().stream()
        .filter(command -> ("/" + command.name()).startsWith(beforeCursor))
        .map(
            command ->
                new Picker.Item<>(
                    new Completion(0, "/" + command.name() + " "),
                    "/" + command.name(),
                    command.description()))
        .toList();
  }

  private static String near(String typed, List<String> names) {
    int slips = typed.length() <= 4 ? 1 : 2;
    return names.stream()
        .filter(name -> name.startsWith(typed) || distance(typed, name) <= slips)
        .sorted(Comparator.comparingInt(name -> distance(typed, name)))
        .limit(MAX_SUGGESTIONS)
        .map(name -> "/" + name)
        .collect(joining(" or "));
  }

  /** How many letters were left out, added, changed or swapped with their neighbours. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
