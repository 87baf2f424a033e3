package dev.midturn.model;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Settings;
import dev.midturn.model.demo.DemoModel;
import dev.midturn.model.facts.KnownModels;
import dev.midturn.port.Effort;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelChoice;
import dev.midturn.port.ModelException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The models that the settings describe. Nothing of HTTP is loaded until one is used. */
public final class Models implements ModelCatalog {
  private final Supplier<Settings> source;

  /** Kept so that sessions share connections, and what a model has learnt about its server. */
  private final Map<ModelChoice, HttpModel> opened = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private @Nullable Settings settings;

  /**
   * {@code source} is read again until it names a model, so a running agent notices `midturn
   * setup`.
   */
  public Models(Supplier<Settings> source) {
    this.source = source;
  }

  /** A model whose address would be a guess is not offered. It can still be typed. */
  @Override
  public List<String> names() {
    Settings current = settings();
    List<String> all = current.modelNames();
    return all.stream()
        .filter(
            name ->
                name.equals(all.get(0)) || current.choose(name).equals(current.chooseTyped(name)))
        .toList();
  }

  @Override
  public ModelChoice choose(String name) {
    return names().contains(name) ? settings().choose(name) : settings().chooseTyped(name);
  }

  @Override
  public ModelChoice resume(ModelChoice last) {
    return settings().resume(last);
  }

  @Override
  public @Nullable Effort effort(String name) {
    return settings().effort(name);
  }

  @Override
  public void checkUnlisted(String name) throws ModelException {
    var unused = open(choose(name));
  }

  @Override
  public Model open(ModelChoice choice) throws ModelException {
    return choice.name().equals(Settings.DEMO) ? new DemoModel() : connect(choice);
  }

  /**
   * Loads what the default model's first request will need, and connects without sending anything.
   */
  @Override
  public void warmUp() {
    try {
      if (!names().isEmpty() && open(choose(names().get(0))) instanceof HttpModel model) {
        model.warmUp();
      }
    } catch (ModelException unusable) {
      // The first request reports it.
    }
  }

  private HttpModel connect(ModelChoice choice) throws ModelException {
    Settings current = settings();

    ModelSettings model = current.require(choice);
    return opened.computeIfAbsent(
        choice,
        it -> new HttpModel(model, new KnownModels(current).factsOf(model), Retries.TIMEOUT));
  }

  private synchronized Settings settings() {
    if (settings == null || settings.modelNames().isEmpty()) {
      settings = source.get();
      opened.clear();
    }
    return settings;
  }
}
