package dev.midturn.cli;

import static java.util.stream.Collectors.joining;

import dev.midturn.Midturn;
import dev.midturn.config.Option;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A mixin with one flag for each {@link Option}, for every command that runs an agent. */
@Command
final class CommonOptions {
  private static final Set<Option> EVERYDAY =
      EnumSet.of(
          Option.MODEL,
          Option.BASE_URL,
          Option.EFFORT,
          Option.APPROVE,
          Option.ALLOW_HOSTS,
          Option.MAX_COST);

  private final Map<Option, OptionSpec> specs = new EnumMap<>(Option.class);

  @Spec(Spec.Target.MIXEE)
  void addTo(CommandSpec command) {
    for (Option option : Option.values()) {
      OptionSpec spec =
          OptionSpec.builder(option.flag())
              .type(String.class)
              .paramLabel(option.valueLabel())
              .description(option.description())
              .hidden(!EVERYDAY.contains(option))
              .build();
      specs.put(option, spec);
      command.addOption(spec);
    }
    command
        .usageMessage()
        .footer(
            "%nMore options, which docs/configuration.md explains:",
            Stream.of(Option.values())
                .filter(option -> !EVERYDAY.contains(option))
                .map(Option::flag)
                .collect(joining(" ")));
  }

  /** The flags that were given. */
  Map<Option, String> flags() {
    Map<Option, String> flags = new EnumMap<>(Option.class);
    specs.forEach(
        (option, spec) -> {
          String value = spec.getValue();
          if (value != null) {
            flags.put(option, value);
          }
        });
    return flags;
  }

  Midturn midturn() {
    return Midturn.from(flags(), System.getenv());
  }
}
