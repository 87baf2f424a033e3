package dev.midturn.setup;

import dev.midturn.port.ModelException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Lets the user pick from a server's own list of models, however long it is. */
record ModelMenu(Interview user) {
  private static final int MAX_LISTED = 30;

  /** With no list, the user can still type a name. */
  String pick(List<String> listed) throws IOException, ModelException {
    List<String> offers = listed.stream().filter(ModelMenu::isName).toList();
    if (offers.isEmpty()) {
      String typed = user.ask("Model name (Enter to start again)");
      if (!isName(typed)) {
        throw new ModelException(ModelException.Kind.NOT_CONFIGURED, "No model was chosen.");
      }
      return typed;
    }
    List<String> shown = offers;
    while (true) {
      show(shown);
      String typed = user.ask("Model (its number or name, or part of a name to search)");
      int number = typed.matches("\\d{1,2}") ? Integer.parseInt(typed) : 0;
      if (number >= 1 && number <= Math.min(shown.size(), MAX_LISTED)) {
        return shown.get(number - 1);
      }
      String part = typed.toLowerCase(Locale.ROOT);
      shown =
          offers.stream().filter(offer -> offer.toLowerCase(Locale.ROOT).contains(part)).toList();
      if (shown.contains(typed)) {
        return typed;
      } else if (shown.isEmpty()) {
        user.say("No model has that in its name.");
        shown = offers;
      }
    }
  }

  private void show(List<String> offers) {
    for (int i = 0; i < Math.min(offers.size(), MAX_LISTED); i++) {
      user.say(String.format(Locale.ROOT, "%3d  %s", i + 1, offers.get(i)));
    }
    if (offers.size() > MAX_LISTED) {
      user.say("     and " + (offers.size() - MAX_LISTED) + " more");
    }
  }

  /** Whether it is safe to show at a terminal, and reads back from the config file as it is. */
  private static boolean isName(String id) {
    return id.matches("[^\\p{C}\\s#\"']([^\\p{C}#]*[^\\p{C}\\s#\"'])?");
  }
}
