package dev.midturn.checkpoint;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.checkpoint.RandomWorkspace.Content;
import dev.midturn.checkpoint.ScriptedAgent.Call;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.RewindScope;
import dev.midturn.session.Session;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Two sessions and a user work in one random workspace, with undos, redos, kills and failed writes.
 * After each action, every version that the user wrote must be at its path, in a copy that they
 * were told of, or displaced by a message that can still be undone. At the end all messages are
 * undone, which shows that this was true.
 */
final class UndoSequence implements AutoCloseable {
  private static final int ACTIONS = 12;
  private static final Pattern COPIES = Pattern.compile("/[^`\\n]*/undo-copies/[^`\\n]*");

  /**
   * Something that the user wrote, with the prompts whose calls have moved, changed or removed it.
   */
  private record Saved(
      Path path, Content content, boolean duringCommand, Set<String> displacedBy) {}

  private static final class Killed extends Error {}

  private final int seed;
  private final Random random;
  private final Path data;
  private final RandomWorkspace workspace;
  private final ScriptedAgent[] agents = new ScriptedAgent[2];
  private final List<Saved> saved = new ArrayList<>();
  private final Set<Path> namedCopies = ConcurrentHashMap.newKeySet();
  private final List<String> log = new ArrayList<>();
  private volatile Runnable beforeChange = () -> {};
  private boolean anyKill;

  UndoSequence(Path place, int seed) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    data = place.resolve("data");
    workspace = new RandomWorkspace(place.resolve("work"), random);
    // These are git's own notes, and no part of the user's history.
    files()
        .forEach(
            (path, content) -> {
              if (!path.toString().matches(".*/[.]git/(index|COMMIT_EDITMSG|logs/.*)")) {
                saved.add(new Saved(path, content, false, new HashSet<>()));
              }
            });
    open(0, null);
    open(1, null);
  }

  void run() {
    try {
      for (int i = 0; i < ACTIONS; i++) {
        act(random.nextInt(4) == 0 ? 1 : 0);
        check();
      }
      for (int who : random.nextBoolean() ? List.of(0, 1) : List.of(1, 0)) {
        log.add(who + " undoes everything");
        for (int i = 0; i < 2 && !agents[who].session.rewindPoints().isEmpty(); i++) {
          agents[who].session.rewind(agents[who].session.rewindPoints().get(0).messageId(), true);
        }
        assertThat(agents[who].session.rewindPoints()).isEmpty();
        check();
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e + "\n  " + String.join("\n  ", log), e);
    }
  }

  @Override
  public void close() {
    List.of(agents).forEach(ScriptedAgent::close);
  }

  private void act(int who) {
    switch (random.nextInt(14)) {
      case 0, 1, 2 -> prompt(who, () -> {});
      case 3 -> prompt(who, () -> save(true));
      case 4 -> prompt(who, () -> prompt(1 - who, () -> {}));
      case 5 -> killDuringCommand(who);
      case 6, 7 -> save(false);
      case 8 -> move(who, "undo", Session::undo);
      case 9 -> move(who, "redo", Session::redo);
      case 10 -> rewind(who);
      case 11 -> undoAtOnce(who);
      default -> interruptMove(who);
    }
  }

  /** Runs a turn of edits and commands. {@code meanwhile} happens while its last command runs. */
  private void prompt(int who, Runnable meanwhile) {
    String prompt = "prompt " + log.size();
    log.add(who + " " + prompt);
    List<Call> calls = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      Path file = random.nextBoolean() ? workspace.anyFile() : null;
      calls.add(new Call(file, () -> call(who, prompt, file)));
    }
    calls.add(
        new Call(
            null,
            () -> {
              call(who, prompt, null);
              meanwhile.run();
            }));
    agents[who].work(prompt, calls);
    if (limits().largeEntries() == 0) {
      InWorkspace.awaitTick(); // What follows within one tick of the disk counts as the command's.
    }
  }

  private void call(int who, String prompt, Path editedFile) {
    Map<Path, Content> before = files();
    if (editedFile == null) {
      log.add("  " + workspace.runCommand(agents[who].readOnly));
    } else if (workspace.write(editedFile, "agent")) {
      log.add("  edit " + workspace.root.relativize(editedFile));
    }
    Map<Path, Content> after = files();
    before.entrySet().removeAll(after.entrySet());
    saved.stream()
        .filter(version -> before.containsValue(version.content()))
        .forEach(version -> version.displacedBy().add(prompt));
  }

  private void save(boolean duringCommand) {
    Path file = workspace.anyFile();
    Content replaced = files().get(file);
    if (workspace.write(file, "user")) {
      log.add("user saves " + workspace.root.relativize(file));
      saved.removeIf(it -> replaced != null && it.content().text().equals(replaced.text()));
      saved.add(new Saved(file, files().get(file), duringCommand, new HashSet<>()));
    }
  }

  private void killDuringCommand(int who) {
    prompt(who, agents[who]::kill);
    restart(who);
  }

  /** With nobody else at work, an undo is exact. */
  private void undoAtOnce(int who) {
    // In a large workspace, the other session's last scan may outlast its turn.
    File open = data.resolve("snapshots/board/open").toFile();
    while (!anyKill && open.exists() && open.list().length > 0) {
      InWorkspace.awaitTick();
    }
    Map<Path, Content> before = outsideGit();
    prompt(who, () -> {});
    move(who, "undo", Session::undo);
    if (!anyKill) {
      assertThat(outsideGit()).isEqualTo(before);
    }
  }

  /** Choosing to keep files is the user's approval of what the agent did to them. */
  private void rewind(int who) {
    List<RewindPoint> points = agents[who].session.rewindPoints();
    if (points.isEmpty()) {
      return;
    }
    RewindPoint point = points.get(random.nextInt(points.size()));
    RewindScope scope =
        random.nextBoolean()
            ? RewindScope.ALL
            : List.of(RewindScope.values()).get(random.nextInt(3));
    Set<String> undone = undoable();
    move(
        who,
        "rewind " + scope + " " + text(point),
        session -> session.rewind(point.messageId(), scope));
    undone.removeAll(undoable());
    if (scope != RewindScope.ALL) {
      saved.removeIf(version -> !Collections.disjoint(version.displacedBy(), undone));
    }
  }

  private void interruptMove(int who) {
    boolean kill = random.nextBoolean();
    int[] changesLeft = {random.nextInt(4)};
    beforeChange =
        () -> {
          if (changesLeft[0]-- > 0) {
            return;
          } else if (kill) {
            throw new Killed();
          }
          throw new UncheckedIOException(new IOException("No space left on device"));
        };
    try {
      boolean redo = random.nextInt(4) == 0;
      move(
          who,
          (redo ? "redo" : "undo") + ", which may be stopped",
          redo ? Session::redo : Session::undo);
    } catch (Killed e) {
      agents[who].kill();
      restart(who);
    } finally {
      beforeChange = () -> {};
    }
  }

  private void move(int who, String name, Consumer<Session> move) {
    log.add(who + " " + name);
    try {
      move.accept(agents[who].session);
    } catch (Refusal refusal) {
      assertThat(refusal.getMessage()).containsAnyOf("There is nothing to", "No space left");
      log.add("  " + refusal.getMessage());
      hear(refusal.getMessage());
    }
  }

  private void restart(int who) {
    log.add(who + " is killed");
    anyKill = true;
    agents[who].close();
    for (int i = random.nextInt(3); i > 0; i--) {
      save(false);
    }
    open(who, agents[who].session.id());
  }

  /** Each agent has a store of its own, since one process cannot hold a store's locks twice. */
  private void open(int who, SessionId stored) {
    FileCheckpoints keeper =
        new FileCheckpoints(
            data,
            System.getenv(),
            limits(),
            Clock.systemUTC(),
            Runnable::run,
            path -> beforeChange.run());
    agents[who] =
        new ScriptedAgent(data.resolve("store" + who), workspace.root, stored, keeper, this::hear);
  }

  /**
   * Of every four seeds, two ask git about each file, and two take the workspace for a large one.
   */
  private Limits limits() {
    return new Limits(
        RandomWorkspace.LARGE_BYTES,
        1 << 30,
        1 << 30,
        (seed & 1) == 0 ? 0 : 40_000,
        0,
        10_000,
        (seed & 2) == 0 ? 0 : 10_000,
        Duration.ofDays(30));
  }

  private void hear(String notice) {
    COPIES.matcher(notice).results().forEach(found -> namedCopies.add(Path.of(found.group())));
  }

  private void check() {
    Map<Path, Content> files = files();
    Set<Content> copied = new HashSet<>();
    namedCopies.forEach(folder -> copied.addAll(RandomWorkspace.read(folder).values()));
    Set<String> undoable = undoable();
    for (Saved version : saved) {
      boolean atPath = version.content().equals(files.get(version.path()));
      if (version.displacedBy().isEmpty() && !version.duringCommand()) {
        assertThat(atPath).as("%s is the user's alone, and stays", version.path()).isTrue();
      } else if (!atPath && Collections.disjoint(version.displacedBy(), undoable)) {
        assertThat(copied.contains(version.content()) || isMoved(version, files))
            .as("%s, displaced by %s, is not lost", version.path(), version.displacedBy())
            .isTrue();
      }
    }
    outsideGit()
        .forEach(
            (path, content) ->
                assertThat(workspace.isWhole(content)).as("%s is whole", path).isTrue());
  }

  /** A large file has no copy, so where it cannot be moved back, it stays where it is. */
  private static boolean isMoved(Saved version, Map<Path, Content> files) {
    return version.path().endsWith("large") && files.containsValue(version.content());
  }

  private Set<String> undoable() {
    return List.of(agents).stream()
        .flatMap(agent -> agent.session.rewindPoints().stream())
        .map(UndoSequence::text)
        .collect(toSet());
  }

  private Map<Path, Content> files() {
    return RandomWorkspace.read(workspace.root);
  }

  private Map<Path, Content> outsideGit() {
    Map<Path, Content> files = files();
    files.keySet().removeIf(path -> path.toString().contains("/.git/"));
    return files;
  }

  private static String text(RewindPoint point) {
    return ContentBlock.display(point.content());
  }
}
