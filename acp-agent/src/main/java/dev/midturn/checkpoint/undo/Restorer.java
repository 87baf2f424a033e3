package dev.midturn.checkpoint.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;

/**
 * Carries out a stored plan. Each change is one atomic operation, made only if its path still is as
 * the plan found it. So a kill leaves every file whole, and running the plan again finishes it.
 */
final class Restorer {
  /** Always the same name, so that the next run removes the draft that a kill has left. */
  private static final String DRAFT = ".midturn-undo.tmp";

  private static final int OWNER_CAN_CHANGE = 0700;

  private final List<Change> plan;
  private final Disk disk;
  private final Contents contents;
  private final Consumer<Path> beforeChange;
  private final Set<Change> made = new HashSet<>();

  /** In {@code plan}, folders come before what is in them. */
  Restorer(List<Change> plan, Disk disk, Contents contents, Consumer<Path> beforeChange) {
    this.plan = plan;
    this.disk = disk;
    this.contents = contents;
    this.beforeChange = beforeChange;
  }

  /** Whether an undo can add and remove files in a folder of this mode. */
  static boolean isOpen(int mode) {
    return (mode & OWNER_CAN_CHANGE) == OWNER_CAN_CHANGE;
  }

  /** Returns the changes that have now been made, by this run or an earlier one. */
  Set<Change> run() throws IOException {
    List<Change> deepestFirst = new ArrayList<>(plan);
    Collections.reverse(deepestFirst);
    Predicate<Change> folderGoes = it -> it.before().isFolder() && !it.after().isFolder();

    each(plan, it -> it.before().isFolder() || it.after().isFolder(), this::openFolder);
    removeDrafts();
    // Removals come first, since a name that differs only in case may be in the way.
    each(plan, it -> it.before().hasContent() && !it.after().hasContent(), this::removeFile);
    each(deepestFirst, folderGoes, this::removeFolder);
    each(plan, it -> it.after().isFolder(), this::makeFolder);
    each(plan, it -> it.after().isUnread(), this::moveBack);
    each(deepestFirst, folderGoes, this::removeFolder);
    // Git's objects come before the branches that need them.
    each(plan, it -> it.after().equals(Version.GIT_OBJECT), this::writeFile);
    each(plan, it -> it.after().hasContent(), this::writeFile);

    // Files are looked at while their folders are still open.
    each(plan, it -> !it.after().isFolder(), this::check);
    each(deepestFirst, it -> it.before().isFolder() || it.after().isFolder(), this::closeFolder);
    each(plan, it -> it.after().isFolder(), this::check);
    return made;
  }

  /** What is forbidden or in the way stays so, and is reported. Any other failure can pass. */
  private void each(List<Change> changes, Predicate<Change> chosen, IOConsumer<Change> operation)
      throws IOException {
    disk.forget();
    for (Change change : changes) {
      try {
        if (chosen.test(change)) {
          operation.accept(change);
        }
      } catch (AccessDeniedException | FileAlreadyExistsException | DirectoryNotEmptyException e) {
        // The path is left alone.
      }
    }
  }

  private void check(Change change) throws IOException {
    if (isAt(change.after(), change)) {
      made.add(change);
    }
  }

  private void openFolder(Change change) throws IOException {
    Stat stat = disk.stat(change.path());
    if (stat != null && stat.isFolder() && !isOpen(stat.mode())) {
      setMode(change.path(), stat.mode() | OWNER_CAN_CHANGE);
      disk.forget();
    }
  }

  private void closeFolder(Change change) throws IOException {
    Stat stat = disk.stat(change.path());
    int mode = (change.after().isFolder() ? change.after() : change.before()).mode();
    if (stat != null && stat.isFolder() && stat.mode() != mode) {
      setMode(change.path(), mode);
    }
  }

  private void removeDrafts() throws IOException {
    Set<Path> seen = new HashSet<>();
    each(
        plan,
        it -> seen.add(draftFor(it)) && disk.canHold(it.path()),
        it -> {
          if (Files.exists(draftFor(it), NOFOLLOW_LINKS)) {
            Files.delete(draftFor(it));
          }
        });
  }

  private void removeFile(Change change) throws IOException {
    beforeChange.accept(change.path());
    if (isAt(change.before(), change)) {
      Files.delete(change.path());
    }
  }

  private void removeFolder(Change change) throws IOException {
    Stat stat = disk.stat(change.path());
    if (stat != null && stat.isFolder()) {
      beforeChange.accept(change.path());
      Files.delete(change.path());
    }
  }

  /** It is private until all is in it and it gets its mode. */
  private void makeFolder(Change change) throws IOException {
    if (isFree(change.path()) && makeRoomFor(change.path())) {
      beforeChange.accept(change.path());
      adopt(Files.createDirectory(change.path(), OwnerOnly.FOLDER), change.path());
    }
  }

  private void moveBack(Change arrival) throws IOException {
    for (Change departure : plan) {
      if (departure.before().equals(arrival.after())
          && isAt(departure.before(), departure)
          && makeRoomFor(arrival.path())) {
        beforeChange.accept(arrival.path());
        Files.move(departure.path(), arrival.path());
      }
    }
  }

  private void writeFile(Change change) throws IOException {
    Path path = change.path();
    boolean replaces = change.before().hasContent();
    boolean due = replaces ? isAt(change.before(), change) : isFree(path);
    if (!due || !makeRoomFor(path)) {
      return;
    }
    Stat found = Stat.of(path);
    Path draft = draftFor(change);
    try {
      contents.write(path, change.after(), draft);
      adopt(draft, path);
      beforeChange.accept(path);
      // Writing the draft can take long enough for the user to save.
      if (replaces ? Objects.equals(found, Stat.of(path)) : !Disk.isTaken(path)) {
        Files.move(draft, path, ATOMIC_MOVE);
      }
    } catch (IOException | UncheckedIOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    Files.deleteIfExists(draft);
  }

  /** Makes any folders above {@code path} that the user has removed. False if a file is there. */
  private boolean makeRoomFor(Path path) throws IOException {
    Path parent = requireNonNull(path.getParent());
    if (!Files.exists(parent, NOFOLLOW_LINKS) && makeRoomFor(parent)) {
      Files.createDirectory(parent);
    }
    return disk.canHold(path);
  }

  private boolean isFree(Path path) throws IOException {
    return disk.stat(path) == null && !Disk.isTaken(path);
  }

  private boolean isAt(Version version, Change change) throws IOException {
    Version like = version.isAbsent() ? change.before() : version;
    return disk.versionAt(change.path(), like).equals(version);
  }

  private void setMode(Path folder, int mode) throws IOException {
    beforeChange.accept(folder);
    Contents.setMode(folder, mode);
  }

  /** As root, such as in a container, it gives what it makes to the owner of its place. */
  private static void adopt(Path made, Path place) throws IOException {
    if (Files.getAttribute(made, "unix:uid", NOFOLLOW_LINKS).equals(0)) {
      boolean replaces = !made.equals(place) && Files.exists(place, NOFOLLOW_LINKS);
      Path model = replaces ? place : requireNonNull(place.getParent());
      Map<String, Object> wanted = Files.readAttributes(model, "unix:uid,gid", NOFOLLOW_LINKS);
      if (!Objects.equals(wanted.get("uid"), 0)) {
        for (Map.Entry<String, Object> owner : wanted.entrySet()) {
          try {
            Files.setAttribute(made, "unix:" + owner.getKey(), owner.getValue(), NOFOLLOW_LINKS);
          } catch (FileSystemException notPermitted) {
            // A container may not know that user, and then it stays root's.
          }
        }
      }
    }
  }

  private static Path draftFor(Change change) {
    return change.path().resolveSibling(DRAFT);
  }
}
