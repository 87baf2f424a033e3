package dev.midturn.port;

import java.util.List;

/** The models that a session can choose between. No method of it waits for a server. */
public interface ModelCatalog {
  /** The names to offer, the default first. Empty if no model is configured. */
  List<String> names();

  Model open(String name) throws ModelException;

  /** Loads what a first request will need. A host calls it once, on a thread of its own. */
  default void warmUp() {}

  /** A catalog of one model. */
  static ModelCatalog of(String name, Model model) {
    return new ModelCatalog() {
      @Override
      public List<String> names() {
        return List.of(name);
      }

      @Override
      public Model open(String chosen) {
        return model;
      }
    };
  }
}
