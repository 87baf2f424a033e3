package dev.midturn.setup;

import dev.midturn.config.Endpoint;
import dev.midturn.model.ServerProbe;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Lets the user pick from a server's own list of models, however long it is. */
final class ModelMenu {
  private static final int MAX_LISTED = 30;

  private final Dialog dialog;

  ModelMenu(Dialog dialog) {
    this.dialog = dialog;
  }

  ServerProbe.Offer pick(Endpoint endpoint) throws IOException, ModelException {
    return askModel(offers(endpoint));
  }

  /** Some gateways have no list, so a failure here still lets the user type a name. */
  private List<ServerProbe.Offer> offers(Endpoint endpoint) {
    try {
      List<ServerProbe.Offer> offers =
          ServerProbe.offers(endpoint).stream().filter(offer -> isName(offer.id())).toList();
      if (offers.isEmpty()) {
        dialog.say("The server lists no models.");
      }
      return offers;
    } catch (ModelException e) {
      dialog.say(e.getMessage());
      return List.of();
    }
  }

  private ServerProbe.Offer askModel(List<ServerProbe.Offer> offers)
      throws IOException, ModelException {
    if (offers.isEmpty()) {
      String typed = dialog.ask("Model name (Enter to start again)");
      if (!isName(typed)) {
        throw new ModelException(ModelException.Kind.NOT_CONFIGURED, "No model was chosen.");
      }
      return new ServerProbe.Offer(typed, null);
    }
    List<ServerProbe.Offer> shown = offers;
    while (true) {
      show(shown);
      String typed = dialog.ask("Model (its number or name, or part of a name to search)");
      int number = typed.matches("\\d{1,2}") ? Integer.parseInt(typed) : 0;
      if (number >= 1 && number <= Math.min(shown.size(), MAX_LISTED)) {
        return shown.get(number - 1);
      }
      String part = typed.toLowerCase(Locale.ROOT);
      shown =
          offers.stream()
              .filter(offer -> offer.id().toLowerCase(Locale.ROOT).contains(part))
              .toList();
      for (ServerProbe.Offer offer : shown) {
        if (offer.id().equals(typed)) {
          return offer;
        }
      }
      if (shown.isEmpty()) {
        dialog.say("No model has that in its name.");
        shown = offers;
      }
    }
  }

  private void show(List<ServerProbe.Offer> offers) {
    for (int i = 0; i < Math.min(offers.size(), MAX_LISTED); i++) {
      dialog.say(String.format(Locale.ROOT, "%3d  %s", i + 1, offers.get(i).id()));
    }
    if (offers.size() > MAX_LISTED) {
      dialog.say("     and " + (offers.size() - MAX_LISTED) + " more");
    }
  }

  /** Whether it is safe to show at a terminal, and reads back from the config file as it is. */
  private static boolean isName(String id) {
    return id.matches("[^\\p{C}\\s#\"']([^\\p{C}#]*[^\\p{C}\\s#\"'])?");
  }
}
