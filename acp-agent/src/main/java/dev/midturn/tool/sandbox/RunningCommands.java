package dev.midturn.tool.sandbox;

import dev.midturn.tool.sandbox.network.HostPermissions;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The sandboxed commands that run just now, and what the user and the model are told of them. */
final class RunningCommands implements HostPermissions.Commands {
  private static final int MAX_NOTES = 12;

  /** What the sandbox refused while one command ran. */
  static final class Notes {
    private final Set<String> sentences = ConcurrentHashMap.newKeySet();

    List<String> all() {
      return sentences.stream().sorted().toList();
    }
  }

  private final Set<Notes> running = ConcurrentHashMap.newKeySet();
  private final Set<String> toldUser = ConcurrentHashMap.newKeySet();
  private final Set<SandboxNews> models = ConcurrentHashMap.newKeySet();
  private volatile Consumer<String> notices = notice -> {};

  void reportTo(Consumer<String> notices) {
    this.notices = notices;
  }

  Notes add() {
    Notes notes = new Notes();
    running.add(notes);
    return notes;
  }

  void remove(Notes notes) {
    running.remove(notes);
  }

  boolean isIdle() {
    return running.isEmpty();
  }

  @Override
  public BooleanSupplier stillRunning() {
    Collection<Notes> now = List.copyOf(running);
    return () -> now.stream().anyMatch(running::contains);
  }

  @Override
  public void note(String sentence) {
    running.stream()
        .filter(notes -> notes.sentences.size() < MAX_NOTES)
        .forEach(notes -> notes.sentences.add(sentence));
  }

  @Override
  public void tellUser(String notice) {
    notices.accept(notice);
  }

  void tellUserOnce(String notice) {
    if (toldUser.add(notice)) {
      tellUser(notice);
    }
  }

  void tellModelOnce(String item) {
    models.forEach(model -> model.add(item));
  }

  SandboxNews listen() {
    SandboxNews news = new SandboxNews(models);
    models.add(news);
    return news;
  }
}
