package dev.midturn.front.acp.v1;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.acp.ConfigOptions;
import dev.midturn.front.acp.Scope;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Modes;
import dev.midturn.session.Options;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's options as version 1 shows them.
 *
 * @param modes the approval selector once more; null where the client may not choose that
 */
record V1Options(List<ConfigOption> selectors, @Nullable Modes modes) {
  static V1Options of(Options options, Scope scope) {
    List<ConfigOption.Select> selectors = ConfigOptions.selectors(options, scope);
    Modes modes = null;
    for (ConfigOption.Select selector : selectors) {
      if (selector.id().equals(ConfigOptions.APPROVAL)) {
        List<Modes.Mode> choices = new ArrayList<>();
        for (ConfigOption.Choice choice : selector.options()) {
          choices.add(new Modes.Mode(requireNonNull(choice.value()), choice.name()));
        }
        modes = new Modes(selector.currentValue(), choices);
      }
    }
    return new V1Options(List.copyOf(selectors), modes);
  }
}
