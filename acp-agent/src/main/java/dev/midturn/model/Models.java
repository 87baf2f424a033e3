package dev.midturn.model;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Settings;
import dev.midturn.model.demo.DemoModel;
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
  private final Map<ModelSettings, HttpModel> opened = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private @Nullable Settings settings;

  /** {@code source} is asked again for as long as it names no model, to notice a finished setup. */
  public Models(Supplier<Settings> source) {
    this.source = source;
  }

  @Override
  public List<String> names() {
    return settings().modelNames();
  }

  @Override
  public Model open(ModelChoice choice) throws ModelException {
    String name = choice.name();
    if (name.equals(Settings.DEMO)) {
      return new DemoModel();
    }
    ModelSettings model = settings().model(name);
    if (model == null) {
      throw new ModelException(
          ModelException.Kind.NOT_CONFIGURED,
          "\"" + name + "\" is not a model. Run `midturn setup`, or pass --model PROVIDER/NAME.");
    }
    return opened.computeIfAbsent(model, HttpModel::new);
  }

  /** Loads what the default model's first request will need, without touching the network. */
  @Override
  public void warmUp() {
    List<String> names = names();
    ModelSettings model = names.isEmpty() ? null : settings().model(names.get(0));
    if (model != null) {
      opened.computeIfAbsent(model, HttpModel::new).warmUp();
    }
  }

  private synchronized Settings settings() {
    if (settings == null || settings.modelNames().isEmpty()) {
      settings = source.get();
    }
    return settings;
  }
}
