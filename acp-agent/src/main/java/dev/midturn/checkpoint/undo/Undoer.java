package dev.midturn.checkpoint.undo;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
import dev.midturn.io.OwnerOnly;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * One undo: plans it, stores the plan with copies of all that it will replace, and carries it out.
 * It is used with the archive to oneself.
 */
public final class Undoer {
  private final SessionId session;
  private final Roots roots;
  private final Archives archives;
  private final Archive archive;
  private final String searchPath;
  private final Disk disk;
  private final OldSnapshots oldSnapshots;
  private final GitFolders gitFolders = new GitFolders();
  private final Summary summary;

  public Undoer(SessionId session, Roots roots, Archives archives, String searchPath) {
    this.session = session;
    this.roots = roots;
    this.archives = archives;
    this.searchPath = searchPath;
    archive = archives.of(roots.workspace());
    disk = new Disk(roots.workspace());
    summary = new Summary(roots, gitFolders);
    Path old = archives.oldSnapshotsOf(roots.workspace());
    oldSnapshots = new OldSnapshots(old, Git.bare(old, roots.workFolders(), searchPath), disk);
  }

  public Checkpoints.Preview preview(List<Checkpoints.Changes> changes) throws IOException {
    try (Retriever retriever = retriever()) {
      return summary.preview(planner(retriever).plan(recordings(changes, false)).steps());
    }
  }

  public Checkpoints.Comparison compare(List<Checkpoints.Changes> changes) throws IOException {
    List<Recording> recordings = recordings(changes, false);
    try (Retriever retriever = retriever()) {
      return new Checkpoints.Comparison(
          new Comparer(roots, archive.contents(), retriever).compare(recordings),
          recordings.size() == changes.size());
    }
  }

  public Checkpoints.Plan plan(List<Checkpoints.Changes> changes, boolean editsOnly)
      throws IOException {
    archive.enter(session);
    Copies copies = new Copies(archives.copiesOf(session), roots.workspace(), null);
    try (Retriever retriever = retriever()) {
      Planner.Plan plan = planner(retriever).plan(recordings(changes, editsOnly));
      requireRoom(plan.steps());
      for (Step step : plan.steps()) {
        keepReplaced(step, copies, retriever);
      }
      for (Step step : plan.notable()) {
        for (Version earlier : step.notBroughtBack()) {
          if (retriever.retrieve(step.path, earlier)) {
            copies.keepEarlier(step.path, earlier, archive.contents());
          }
        }
      }
      String id = UUID.randomUUID().toString();
      Reversal report =
          summary.ofPlan(
              plan.notable().stream().filter(Step::fallsShort).toList(), copies.folder());
      OwnerOnly.replace(archive.reportOf(session, id), Json.write(report));
      long now = Stat.now();
      archive.save(session, id, new Recording(Cause.UNDO, now, now, changesOf(plan.steps())));
      return new Checkpoints.Plan(new Checkpoints.Recorded(id), report.copies());
    } catch (IOException e) {
      copies.discard();
      throw e;
    }
  }

  /** {@code beforeChange} is told of each path just before it is changed. */
  public Reversal carryOut(Checkpoints.Recorded plan, Consumer<Path> beforeChange)
      throws IOException {
    Recording stored = archive.find(session, plan.id()).orElse(null);
    if (stored == null) {
      return new Reversal(List.of(), List.of(), List.of(), List.of("its plan has expired"), null);
    }
    long now = Stat.now();
    archives.board().end(session, plan.id(), new Recording(Cause.UNDO, now, now, stored.changes()));
    Set<Change> made = new Restorer(stored.changes(), disk, archive.contents(), beforeChange).run();
    Reversal planned =
        Json.read(Files.readString(archive.reportOf(session, plan.id())), Reversal.class);
    Copies copies = new Copies(archives.copiesOf(session), roots.workspace(), planned.copies());
    for (Change change : stored.changes()) {
      if (change.after().hasContent() && !made.contains(change)) {
        copies.keepEarlier(change.path(), change.after(), archive.contents());
      }
    }
    return summary.ofOutcome(planned, stored.changes(), made, copies.folder());
  }

  private List<Recording> recordings(List<Checkpoints.Changes> all, boolean editsOnly)
      throws IOException {
    List<Recording> recordings = new ArrayList<>();
    for (Checkpoints.Changes changes : all) {
      Optional<Recording> recording =
          changes instanceof Checkpoints.Recorded recorded
              ? archive.find(session, recorded.id())
              : oldSnapshots.read((Checkpoints.Between) changes);
      if (recording.isEmpty()) {
        summary.noteExpired();
      }
      recording.filter(it -> !editsOnly || it.cause() == Cause.EDIT).ifPresent(recordings::add);
    }
    return recordings;
  }

  private void requireRoom(List<Step> steps) throws IOException {
    long needed = 0;
    for (Step step : steps) {
      Stat stat = step.changesAnything() && step.now.hasContent() ? Stat.of(step.path) : null;
      needed += stat == null ? 0 : stat.size();
    }
    if (needed > archive.folder().toFile().getUsableSpace()) {
      throw new IOException("there is no room for copies of the files that would be replaced");
    }
  }

  /** The archive gets the content too if it lacks it, since a redo must not depend on the copy. */
  private void keepReplaced(Step step, Copies copies, Retriever retriever) throws IOException {
    if (step.changesAnything() && step.now.hasContent()) {
      copies.keepReplaced(step.path);
      if (!step.now.equals(Version.GIT_OBJECT) && !retriever.retrieve(step.path, step.now)) {
        archive.contents().keep(step.path, requireNonNull(Stat.of(step.path)));
      }
    }
  }

  /** A read-only folder is in the plan as well, so that it gets its mode back even after a kill. */
  private List<Change> changesOf(List<Step> steps) throws IOException {
    Map<Path, Change> changes = new TreeMap<>();
    steps.stream().filter(Step::changesAnything).forEach(it -> changes.put(it.path, it.toChange()));
    for (Path folder : changes.keySet().stream().map(Path::getParent).distinct().toList()) {
      Stat stat = folder == null ? null : disk.stat(folder);
      if (stat != null && stat.isFolder() && !Restorer.isOpen(stat.mode())) {
        Version version = Version.folder(stat.mode());
        changes.putIfAbsent(folder, new Change(folder, version, version, true));
      }
    }
    return List.copyOf(changes.values());
  }

  private Planner planner(Retriever retriever) {
    return new Planner(roots, disk, archive.contents(), retriever, gitFolders);
  }

  private Retriever retriever() {
    List<Git> repositories = new ArrayList<>();
    archive
        .contents()
        .existingRepository()
        .ifPresent(
            repository -> repositories.add(Git.bare(repository, roots.workFolders(), searchPath)));
    if (oldSnapshots.exist()) {
      repositories.add(oldSnapshots.git());
    }
    return new Retriever(archive.contents(), repositories);
  }
}
