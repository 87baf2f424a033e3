package dev.midturn.session.state;

import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelChoice;
import dev.midturn.port.ModelException;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the owner keeps about a session besides history: title, preferences and goal. */
public final class SessionSettings {
  private final Store store;
  private final SessionId session;
  private final ModelCatalog models;
  private volatile @Nullable String title;
  private volatile Preferences preferences;
  private volatile @Nullable Goal goal;
  private volatile ModelChoice model;

  public SessionSettings(Store store, StoredSession stored, ModelCatalog models) {
    this(store, stored, models, resumed(stored, models));
  }

  /** For a session that is to use {@code model}, whatever the command line says. */
  public SessionSettings(
      Store store, StoredSession stored, ModelCatalog models, ModelChoice model) {
    this.store = store;
    this.session = stored.id();
    this.models = models;
    this.title = stored.title();
    this.preferences = stored.preferences();
    this.goal = stored.goal();
    this.model = model;
  }

  private static ModelChoice resumed(StoredSession stored, ModelCatalog models) {
    ModelChoice last = stored.preferences().model();
    return last == null ? models.choose(models.names().get(0)) : models.resume(last);
  }

  public SessionId session() {
    return session;
  }

  public @Nullable String title() {
    return title;
  }

  public void setTitle(String chosen) {
    store.change(tables -> tables.sessions().setTitle(session, chosen));
    title = chosen;
  }

  /** Returns the title that it has from now on: one that another process has set comes first. */
  public String suggestTitle(String generated) {
    String kept =
        store.write(
            tables -> {
              String chosen =
                  tables.sessions().find(session).map(StoredSession::title).orElse(generated);
              tables.sessions().setTitle(session, chosen);
              return chosen;
            });
    title = kept;
    return kept;
  }

  public Preferences preferences() {
    return preferences;
  }

  public void setPreferences(Preferences chosen) {
    store.change(tables -> tables.sessions().setPreferences(session, chosen));
    preferences = chosen;
  }

  public Options options(ApprovalPolicy policy) {
    return new Options(
        preferences.steering(),
        preferences.followUp(),
        modelName(),
        modelNames(),
        effort(),
        policy);
  }

  public Optional<Goal> goal() {
    return Optional.ofNullable(goal);
  }

  public synchronized void setGoal(@Nullable Goal next) {
    store.change(tables -> tables.sessions().setGoal(session, next));
    goal = next;
  }

  /** Takes a goal that is still being pursued out of pursuit. */
  public synchronized void suspendGoal(Goal.State state) {
    goal().filter(Goal::isPursued).ifPresent(pursued -> setGoal(pursued.in(state)));
  }

  /** The configured models, and this session's own if it is not among them. */
  public List<String> modelNames() {
    return Stream.concat(models.names().stream(), Stream.of(modelName())).distinct().toList();
  }

  public String modelName() {
    return model.name();
  }

  public @Nullable Effort effort() {
    Effort chosen = preferences.effort();
    return chosen == null ? models.effort(modelName()) : chosen;
  }

  public void chooseModel(String name) {
    if (!modelNames().contains(name)) {
      try {
        models.checkUnlisted(name);
      } catch (ModelException e) {
        throw new Refusal(Refusal.Reason.INVALID, e.getMessage(), e);
      }
    }
    ModelChoice chosen = name.equals(modelName()) ? model : models.choose(name);
    setPreferences(preferences.withModel(chosen));
    model = chosen;
  }

  /** Those of a child that uses the model {@code name}, or with null this session's. */
  public Preferences forChild(@Nullable String name) throws ToolException {
    if (name == null || name.equals(modelName())) {
      return Preferences.DEFAULT.withModel(model).withEffort(preferences.effort());
    } else if (!modelNames().contains(name)) {
      throw new ToolException("model must be one of: " + String.join(", ", modelNames()));
    }
    return Preferences.DEFAULT.withModel(models.choose(name));
  }

  /** Tells the user if the conversation is about to go somewhere else than it did. */
  public Optional<String> modelChange() {
    ModelChoice last = preferences.model();
    boolean same =
        last == null
            || (last.name().equals(model.name())
                && (last.address() == null || last.address().equals(model.address())));
    return same
        ? Optional.empty()
        : Optional.of("This session used " + last + ". It now uses " + model + ".");
  }

  /** Records the model that the session goes on with. Merely opening it changes nothing. */
  public void rememberModel() {
    if (!model.equals(preferences.model())) {
      setPreferences(preferences.withModel(model));
    }
  }

  public Model model() throws ModelException {
    return models.open(model);
  }

  /** Counts a request against the goal's budget, if one is being pursued. */
  public synchronized void chargeGoal(Spending used) {
    goal()
        .filter(Goal::isPursued)
        .ifPresent(it -> setGoal(it.spending(used.usage().totalTokens())));
  }
}
