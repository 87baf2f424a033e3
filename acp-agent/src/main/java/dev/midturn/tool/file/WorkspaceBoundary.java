package dev.midturn.tool.file;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.Location;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the file tools inside the workspace, and away from midturn's own files. */
public final class WorkspaceBoundary {
  /**
   * A place inside the workspace, which need not exist.
   *
   * @param real with every link resolved
   * @param shown under the root as the editor spells it
   * @param name relative to the root
   */
  public record Place(Path real, Path shown, String name) {
    List<Location> at(@Nullable Integer line) {
      return List.of(new Location(shown.toString(), line));
    }

    ToolException failure(String verb, IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      return new ToolException("Cannot " + verb + " " + name + ": " + reason);
    }
  }

  private final Path root;
  private final List<Path> ownPaths;

  public WorkspaceBoundary(Path root, List<Path> ownPaths) {
    this.root = root;
    this.ownPaths = ownPaths;
  }

  public Path root() {
    return root;
  }

  public Place resolve(String path) throws ToolException {
    if (path.isEmpty()) {
      throw new ToolException("The path is empty.");
    }
    String quoted = Excerpt.abbreviate(path, 300);
    try {
      Path realRoot = root.toRealPath();
      Path real = real(root.resolve(path));
      if (!real.startsWith(realRoot)) {
        throw new ToolException(quoted + " is outside the workspace, " + root + ".");
      }
      for (Path own : ownPaths()) {
        if (real.startsWith(own)) {
          throw new ToolException(quoted + " belongs to midturn itself, and tools may not use it.");
        }
      }
      Path relative = realRoot.relativize(real);
      return new Place(real, root.resolve(relative), relative.toString());
    } catch (InvalidPathException e) {
      throw new ToolException("That is not a valid path: " + e.getReason() + ".");
    } catch (IOException e) {
      throw new ToolException(
          quoted + " leads through a broken link, or a folder that is missing or closed.");
    }
  }

  /** Like {@link #resolve}, but not inside {@code .git}, where a write can run a command later. */
  Place resolveForWriting(String path) throws ToolException {
    Place place = resolve(path);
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

  /** Resolves the part of {@code path} that exists, and keeps the rest. */
  private static Path real(Path path) throws IOException {
    if (path.toString().length() > 4096) {
      throw new InvalidPathException("", "it is too long");
    }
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
