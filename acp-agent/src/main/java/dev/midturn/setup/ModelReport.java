package dev.midturn.setup;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.Endpoint;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Prices;
import dev.midturn.config.Settings;
import dev.midturn.model.facts.KnownModels;
import dev.midturn.model.facts.ModelFacts;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Fetches what is known of models anew, and lists the configured ones and those beside them. */
public final class ModelReport {
  private final Settings settings;
  private final KnownModels known;
  private final Consumer<String> lines;
  private final Consumer<String> problems;
  private boolean complete = true;

  public ModelReport(Settings settings, Consumer<String> lines, Consumer<String> problems) {
    this.settings = settings;
    this.known = new KnownModels(settings);
    this.lines = lines;
    this.problems = problems;
  }

  /** Lists those with {@code part} in their name. False if something could not be fetched. */
  public boolean run(String part) {
    try {
      known.refreshCatalogue();
    } catch (IOException e) {
      report(e);
    }
    Map<String, ModelSettings> models = new LinkedHashMap<>();
    for (String name : settings.modelNames()) {
      try {
        if (!name.equals(Settings.DEMO)) {
          models.put(name, settings.require(settings.choose(name)));
        }
      } catch (ModelException e) {
        report(e);
      }
    }
    if (settings.modelNames().isEmpty()) {
      problems.accept("No model is configured. Run `midturn setup`, or pass --model");
    }
    List<ModelSettings> offered =
        models.values().stream()
            .map(ModelSettings::endpoint)
            .distinct()
            .flatMap(this::offeredAt)
            .toList();
    show("Configured, the default first:", models.values().stream(), part);
    show(
        "Also at these servers:",
        offered.stream().filter(model -> !models.containsKey(model.name())),
        part);
    return complete;
  }

  /** Its window and its prices, in words. */
  static String describe(ModelSettings model, KnownModels known) {
    ModelFacts facts = ModelFacts.of(model).or(known.factsOf(model));
    Prices prices = facts.prices();
    return String.format(
            Locale.ROOT,
            "a context window of %,d tokens%s, ",
            requireNonNullElse(facts.window(), model.endpoint().provider().defaultWindow()),
            facts.window() == null ? " (assumed)" : "")
        + (prices == null
            ? "no known price"
            : String.format(
                Locale.ROOT,
                "$%.2f in and $%.2f out per million tokens",
                prices.input(),
                prices.output()));
  }

  private Stream<ModelSettings> offeredAt(Endpoint endpoint) {
    try {
      return known.refreshServer(endpoint).stream()
          .map(id -> new ModelSettings(id, endpoint, null, null));
    } catch (ModelException | IOException e) {
      report(e);
      return Stream.of();
    }
  }

  private void show(String heading, Stream<ModelSettings> all, String part) {
    List<ModelSettings> shown =
        all.filter(
                model ->
                    model.name().toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT)))
            .toList();
    int width = shown.stream().mapToInt(model -> model.name().length()).max().orElse(0);
    if (!shown.isEmpty()) {
      lines.accept(heading);
    }
    for (ModelSettings model : shown) {
      lines.accept(
          "  "
              + model.name()
              + " ".repeat(width + 2 - model.name().length())
              + describe(model, known));
    }
  }

  private void report(Exception problem) {
    complete = false;
    problems.accept(String.valueOf(problem.getMessage()));
  }
}
