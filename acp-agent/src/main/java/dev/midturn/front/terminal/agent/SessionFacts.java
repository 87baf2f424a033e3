package dev.midturn.front.terminal.agent;

import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the agent has said about the session itself: its options, usage, commands and title. */
public final class SessionFacts {
  public static final String MODEL = "model";
  public static final String EFFORT = "effort";
  public static final String APPROVAL = "approval";

  private List<SessionUpdate.Command> commands = List.of();
  private List<ConfigOption> options = List.of();
  private SessionUpdate.@Nullable ContextUsage usage;
  private String title = "";
  private boolean guest;

  /** Ignores updates that are about something else. */
  public void take(SessionUpdate update) {
    if (update instanceof SessionUpdate.Commands announced) {
      commands = announced.availableCommands();
    } else if (update instanceof SessionUpdate.Config config) {
      configure(config.configOptions());
    } else if (update instanceof SessionUpdate.ContextUsage latest) {
      usage = latest;
    } else if (update instanceof SessionUpdate.Info info && info.title() != null) {
      title = info.title();
    } else if (update instanceof SessionUpdate.UserChunk first
        && title.isEmpty()
        && first.content() instanceof ContentBlock.Text words) {
      title = words.text(); // A replay need not repeat the title.
    }
  }

  public void configure(List<ConfigOption> latest) {
    options = latest;
  }

  /** The commands stay until the next session has announced its own. */
  void forgetSession() {
    options = List.of();
    usage = null;
    title = "";
  }

  /** Empty until the agent has announced them. */
  public List<SessionUpdate.Command> commands() {
    return commands;
  }

  public boolean hasCommand(String name) {
    return commands.stream().anyMatch(command -> command.name().equals(name));
  }

  public Optional<ConfigOption.Select> option(String id) {
    return find(options, id);
  }

  public Optional<SessionUpdate.ContextUsage> usage() {
    return Optional.ofNullable(usage);
  }

  /** Whether another program has the session open. */
  public boolean isGuest() {
    return guest;
  }

  public void setGuest(boolean guest) {
    this.guest = guest;
  }

  public String title() {
    return title;
  }

  /** How the agent words the current value. */
  public static String label(ConfigOption.Select option) {
    return option.options().stream()
        .filter(choice -> option.currentValue().equals(choice.value()))
        .map(ConfigOption.Choice::name)
        .findFirst()
        .orElse(option.currentValue());
  }

  static Optional<ConfigOption.Select> find(List<ConfigOption> options, String id) {
    return options.stream()
        .filter(ConfigOption.Select.class::isInstance)
        .map(ConfigOption.Select.class::cast)
        .filter(option -> option.id().equals(id))
        .findFirst();
  }

  /** A cost below a cent must not read as none. */
  public static String price(SessionUpdate.Cost cost) {
    boolean small = cost.amount() > 0 && cost.amount() < 0.01;
    String amount = String.format(Locale.ROOT, small ? "%.4f" : "%.2f", cost.amount());
    return cost.currency().equals("USD") ? "$" + amount : amount + " " + cost.currency();
  }
}
