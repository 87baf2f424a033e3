package dev.midturn.session;

import dev.midturn.history.Goal;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the owner keeps about a session besides history: title, preferences and goal. */
final class Profile {
  private final Store store;
  private final SessionId session;
  private final ModelCatalog models;
  private volatile @Nullable String title;
  private volatile Preferences preferences;
  private volatile @Nullable Goal goal;

  Profile(Store store, StoredSession stored, ModelCatalog models) {
    this.store = store;
    this.session = stored.id();
    this.models = models;
    this.title = stored.title();
    this.preferences = stored.preferences();
    this.goal = stored.goal();
  }

  @Nullable String title() {
    return title;
  }

  void setTitle(String chosen) {
    store.change(tables -> tables.sessions().setTitle(session, chosen));
    title = chosen;
  }

  Preferences preferences() {
    return preferences;
  }

  void setPreferences(Preferences chosen) {
    store.change(tables -> tables.sessions().setPreferences(session, chosen));
    preferences = chosen;
  }

  Optional<Goal> goal() {
    return Optional.ofNullable(goal);
  }

  void setGoal(@Nullable Goal next) {
    store.change(tables -> tables.sessions().setGoal(session, next));
    goal = next;
  }

  /** Takes a goal that is still being pursued out of pursuit. */
  void suspendGoal(Goal.State state) {
    goal().filter(Goal::isPursued).ifPresent(pursued -> setGoal(pursued.in(state)));
  }

  List<String> modelNames() {
    return models.names();
  }

  /** The chosen model for as long as it is still on offer, and otherwise the configured one. */
  String modelName() {
    List<String> names = modelNames();
    String chosen = preferences.model();
    return chosen != null && names.contains(chosen) ? chosen : names.get(0);
  }

  Model model() throws ModelException {
    return models.open(modelName());
  }
}
