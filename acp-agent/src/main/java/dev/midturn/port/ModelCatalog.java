package dev.midturn.port;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The models that a session can choose between. No method of it waits for a server. */
public interface ModelCatalog {
  /** The names to offer, the default first. Empty if no model is configured. */
  List<String> names();

  /** The model, address and API for a session that chooses {@code name}. */
  default ModelChoice choose(String name) {
    return ModelChoice.named(name);
  }

  /** The model for a reopened session that used {@code last}. */
  default ModelChoice resume(ModelChoice last) {
    return choose(names().contains(last.name()) ? last.name() : names().get(0));
  }

  /** Says why a model that is not among {@link #names} cannot be used, unless it can. */
  default void checkUnlisted(String name) throws ModelException {
    throw new ModelException(
        ModelException.Kind.NOT_CONFIGURED, name + " is not one of: " + String.join(", ", names()));
  }

  Model open(ModelChoice choice) throws ModelException;

  /** Loads what a first request will need. A host calls it once, on a thread of its own. */
  default void warmUp() {}

  /** The effort that the settings give a model; null leaves it to the provider. */
  default @Nullable Effort effort(String name) {
    return null;
  }

  /** A catalog of one model. */
  static ModelCatalog of(String name, Model model) {
    return new ModelCatalog() {
      @Override
      public List<String> names() {
        return List.of(name);
      }

      @Override
      public Model open(ModelChoice choice) {
        return model;
      }
    };
  }
}
