package dev.midturn.tool.file;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Keeps the file tools inside the workspace, and away from midturn's own files. */
public final class WorkspaceBoundary {
  private static final int MAX_PATH_CHARS = 4096;

  private final Path root;
  private final List<Path> ownPaths;
  private final SecretFiles secrets = new SecretFiles();

  public WorkspaceBoundary(Path root, List<Path> ownPaths) {
    this.root = root;
    this.ownPaths = ownPaths;
  }

  public Path root() {
    return root;
  }

  public SecretFiles secrets() {
    return secrets;
  }

  /** The same, around a folder that holds the workspace. */
  WorkspaceBoundary widenedTo(Path folder) {
    return new WorkspaceBoundary(folder, ownPaths);
  }

  /** Takes a path from the workspace, an absolute one or a file URI. */
  public WorkspacePath resolve(String path) throws ToolException {
    if (path.isEmpty()) {
      throw new ToolException("The path is empty.");
    }
    String quoted = Excerpt.abbreviate(path, 300);
    try {
      Path realRoot = root.toRealPath();
      Path asked = asStored(Spelling.asPath(path));
      Path real = real(asked);
      if (!real.startsWith(realRoot)) {
        throw new ToolException(quoted + " is outside the workspace, " + root + ".");
      }
      for (Path own : ownPaths()) {
        if (real.startsWith(own)) {
          throw new ToolException(quoted + " belongs to midturn itself, and tools may not use it.");
        }
      }
      Path relative = realRoot.relativize(real);
      return new WorkspacePath(real, root.resolve(relative), relative.toString(), asked);
    } catch (InvalidPathException e) {
      throw new ToolException("That is not a valid path: " + e.getReason() + ".");
    } catch (IOException e) {
      throw new ToolException(
          quoted + " leads through a broken link, or a folder that is missing or closed.");
    }
  }

  /** Like {@link #resolve}, but not inside {@code .git}, where a write can run a command later. */
  WorkspacePath resolveForWriting(String path) throws ToolException {
    WorkspacePath place = resolve(path);
    for (Path part : Path.of(place.name())) {
      if (part.toString().equalsIgnoreCase(".git")) {
        throw new ToolException(place.name() + " is git's own. Change it with a git command.");
      }
    }
    return place;
  }

  /** The keys, the sessions and the cached code, for a workspace that happens to contain them. */
  public List<Path> ownPaths() {
    List<Path> own = new ArrayList<>();
    for (Path path : ownPaths) {
      try {
        own.add(real(path));
      } catch (IOException e) {
        own.add(path);
      }
    }
    return own;
  }

  private Path asStored(String typed) throws ToolException {
    if (typed.length() > MAX_PATH_CHARS) {
      throw new InvalidPathException("", "it is too long");
    }
    Path exact = root.resolve(typed);
    if (Files.exists(exact, LinkOption.NOFOLLOW_LINKS)) {
      return exact;
    }
    Path stored = requireNonNull(exact.getRoot());
    for (Path name : exact) {
      stored = Spelling.entry(stored, name.toString());
    }
    return stored;
  }

  /** Resolves the part of {@code path} that exists, and keeps the rest. */
  private static Path real(Path path) throws IOException {
    Path existing = path;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      if (existing.endsWith("..")) {
        throw new NoSuchFileException(existing.toString());
      }
      existing = requireNonNull(existing.getParent());
    }
    Path real = existing.toRealPath();
    int known = existing.getNameCount();
    return known == path.getNameCount()
        ? real
        : real.resolve(path.subpath(known, path.getNameCount())).normalize();
  }
}
