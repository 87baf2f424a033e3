package dev.midturn.tool.file;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says where a path leads, keeps changes inside the workspace, and refuses midturn's own files. */
public final class WorkspaceBoundary {
  private static final int MAX_PATH_CHARS = 4096;

  /** A process's environment is there, and the agent's holds the model keys. */
  private static final Path PROCESSES = Path.of("/proc");

  private final Places places;
  private final SecretFiles secrets;
  private final PrivateTemp.Finder temp;
  private volatile List<Path> skillFolders = List.of();

  public WorkspaceBoundary(Places places, SecretFiles secrets, PrivateTemp.Finder temp) {
    this.places = places;
    this.secrets = secrets;
    this.temp = temp;
  }

  /** A boundary with no sandbox behind it. */
  public WorkspaceBoundary(Path root, List<Path> ownPaths) {
    this(Places.of(root, ownPaths), new SecretFiles(), path -> Optional.empty());
  }

  public Path root() {
    return places.root();
  }

  public Places places() {
    return places;
  }

  public SecretFiles secrets() {
    return secrets;
  }

  /** What is never to be read, for a workspace that happens to contain it. */
  public List<Path> ownPaths() {
    List<Path> own = new ArrayList<>(places.realOwnPaths());
    own.add(PROCESSES);
    return own;
  }

  /** These real paths can be read without a question, wherever they are. */
  public void setSkillFolders(List<Path> folders) {
    skillFolders = folders;
  }

  /** A boundary around {@code folder} alone. */
  public WorkspaceBoundary movedTo(Path folder) {
    return new WorkspaceBoundary(
        new Places(folder, List.of(), places.ownPaths(), places.userHome(), places.searchPath()),
        secrets,
        path -> Optional.empty());
  }

  /** Takes a path from the workspace, an absolute one or a file URI, wherever it leads. */
  public WorkspacePath locate(String path) throws ToolException {
    if (path.isEmpty()) {
      throw new ToolException("The path is empty.");
    }
    String quoted = Excerpt.abbreviate(path, 300);
    try {
      WorkspacePath place = place(asStored(Spelling.asPath(path, places.userHome())));
      if (place.real().startsWith(PROCESSES)) {
        throw new ToolException(
            quoted + " is in /proc, which shows keys, so the file tools may not use it.");
      } else if (ownPaths().stream().anyMatch(place.real()::startsWith)) {
        throw new ToolException(quoted + " belongs to midturn itself, and tools may not use it.");
      }
      return place;
    } catch (InvalidPathException e) {
      throw new ToolException("That is not a valid path: " + e.getReason() + ".");
    } catch (IOException e) {
      throw new ToolException(
          quoted + " leads through a broken link, or a folder that is missing or not readable.");
    }
  }

  /** Like {@link #locate}, but only inside the workspace or the sandbox's temporary folder. */
  public WorkspacePath resolve(String path) throws ToolException {
    WorkspacePath place = locate(path);
    if (place.zone() != WorkspacePath.Zone.WORKSPACE && place.zone() != WorkspacePath.Zone.TEMP) {
      throw new ToolException(
          Excerpt.abbreviate(path, 300) + " is outside the workspace, " + root() + ".");
    }
    return place;
  }

  /** Like {@link #resolve}, but not inside {@code .git}, where a write can run a command later. */
  WorkspacePath resolveForWriting(String path) throws ToolException {
    WorkspacePath place = resolve(path);
    for (Path part : place.real()) {
      if (part.toString().equalsIgnoreCase(".git")) {
        throw new ToolException(place.name() + " is git's own. Change it with a git command.");
      }
    }
    return place;
  }

  private WorkspacePath place(Path asked) throws IOException {
    Path real = Places.real(asked);
    Path realRoot = root().toRealPath();
    if (real.startsWith(realRoot)) {
      Path relative = realRoot.relativize(real);
      return new WorkspacePath(
          real, root().resolve(relative), relative.toString(), asked, WorkspacePath.Zone.WORKSPACE);
    }
    for (Path other : places.additionalRoots()) {
      Path realOther = Places.realOrSame(other);
      if (real.startsWith(realOther)) {
        Path shown = other.resolve(realOther.relativize(real));
        return new WorkspacePath(
            real, shown, shown.toString(), asked, WorkspacePath.Zone.WORKSPACE);
      }
    }
    if (skillFolders.stream().anyMatch(real::startsWith)) {
      return new WorkspacePath(real, real, real.toString(), asked, WorkspacePath.Zone.SKILL);
    }
    PrivateTemp folder = temp.around(real).orElse(null);
    if (folder != null) {
      Path inTemp = Places.real(folder.locate(real));
      if (inTemp.startsWith(folder.real()) && (Files.exists(inTemp) || !Files.exists(real))) {
        return new WorkspacePath(inTemp, inTemp, real.toString(), asked, WorkspacePath.Zone.TEMP);
      }
    }
    return new WorkspacePath(real, real, real.toString(), asked, WorkspacePath.Zone.OUTSIDE);
  }

  private Path asStored(String typed) throws ToolException {
    if (typed.length() > MAX_PATH_CHARS) {
      throw new InvalidPathException("", "it is too long");
    }
    Path exact = root().resolve(typed);
    if (Files.exists(exact, LinkOption.NOFOLLOW_LINKS)) {
      return exact;
    }
    Path stored = requireNonNull(exact.getRoot());
    for (Path name : exact) {
      stored = Spelling.entry(stored, name.toString());
    }
    return stored;
  }
}
