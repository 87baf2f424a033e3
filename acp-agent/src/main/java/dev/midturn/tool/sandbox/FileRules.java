package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one command finds at each real path. A rule holds for all below it but deeper rules, and
 * where there is no rule there is nothing.
 */
final class FileRules {
  private static final int MAX_LINKS = 40;

  enum Access {
    WRITE,
    READ,
    HIDDEN
  }

  /** Commands find {@code source} at {@code path}. Usually the two are the same. */
  record Rule(Path path, Access access, Path source) {
    boolean isSubstitute() {
      return !path.equals(source);
    }

    /** Whether this is a folder of the sandbox's own that commands can write. */
    boolean isOwnFolder() {
      return isSubstitute() && access == Access.WRITE;
    }

    /** Where a path below this rule's really is. */
    Path locate(Path below) {
      return source.resolve(path.relativize(below));
    }
  }

  /** In this order, a folder comes before all that is in it. */
  private final NavigableMap<Path, Rule> rules = new TreeMap<>();

  /** The symbolic links on the way to what is shown, with their real targets. */
  private final NavigableMap<Path, Path> links = new TreeMap<>();

  private final Set<Path> forbidden = new HashSet<>();

  /** What a command can do with the machine's own file at {@code real}. */
  Access at(Path real) {
    Rule rule = ruleFor(real);
    return rule == null || rule.isSubstitute() ? Access.HIDDEN : rule.access();
  }

  boolean isVisible(Path real) {
    return at(real) != Access.HIDDEN;
  }

  /** The deepest rule at or above {@code real}. */
  @Nullable Rule ruleFor(@Nullable Path real) {
    for (Path path = real; path != null; path = path.getParent()) {
      Rule rule = rules.get(path);
      if (rule != null) {
        return rule;
      }
    }
    return null;
  }

  void allowWriting(Path real) {
    if (at(real) != Access.WRITE) {
      substitute(real, Access.WRITE, real);
    }
  }

  /**
   * Lets commands read what {@code path} leads to, also under that name, and returns its real path.
   * Empty if it is missing, or if a command could have laid a link on the way.
   */
  @CanIgnoreReturnValue
  Optional<Path> reveal(Path path) {
    Optional<Path> real = follow(path);
    real.filter(it -> !isVisible(it)).ifPresent(it -> substitute(it, Access.READ, it));
    return real;
  }

  /** Like {@link #reveal}, but shows only the links on the way. */
  @CanIgnoreReturnValue
  Optional<Path> follow(Path path) {
    try {
      return path.toFile().exists() ? Optional.of(trace(path, MAX_LINKS)) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  void protect(Path path) {
    Path real = Places.realOrSame(path);
    if (at(real) == Access.WRITE && Files.exists(real)) {
      substitute(real, Access.READ, real);
    }
  }

  /**
   * Leaves only the sandbox's own folders writable. Call it after all reveals, which must still
   * distrust the links in folders that earlier commands could write.
   */
  void protectAll() {
    rules.replaceAll(
        (path, rule) ->
            rule.access() == Access.WRITE && !rule.isSubstitute()
                ? new Rule(path, Access.READ, path)
                : rule);
    forbidden.clear();
  }

  void hide(Path path) {
    Path real = Places.realOrSame(path);
    if (isVisible(real) && Files.exists(real)) {
      substitute(real, Access.HIDDEN, real);
    }
  }

  void substitute(Path path, Access access, Path source) {
    rules.put(path, new Rule(path, access, source));
  }

  /** Shows the file {@code standIn} in the place of {@code file}. Call it after all reveals. */
  void replace(Path file, Path standIn) {
    Path place = file;
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      if (place.startsWith(link.getKey()) && isVisible(link.getValue())) {
        place = link.getValue().resolve(link.getKey().relativize(place));
      }
    }
    if (!isVisible(place)) {
      substitute(place, Access.READ, standIn);
    } else if (Files.isRegularFile(place)) { // Or mounting it would create a file of the user's.
      substitute(Places.realOrSame(place), Access.READ, standIn);
    }
  }

  /** A file that is missing and must stay so. Not every system can see to that beforehand. */
  void forbid(Path missing) {
    if (at(missing) == Access.WRITE) {
      forbidden.add(missing);
    }
  }

  Iterable<Rule> inOrder() {
    return rules.values();
  }

  int size() {
    return rules.size();
  }

  /**
   * The links that lie where commands would not otherwise find them. A link in the home folder,
   * such as a {@code .cache} on another disk, stays a folder that commands can write, with links to
   * the parts that are shown.
   */
  Map<Path, Path> missingLinks() {
    Map<Path, Path> missing = new TreeMap<>();
    links.forEach(
        (link, target) -> {
          Rule above = ruleFor(link);
          if (isVisible(link) || rules.containsKey(link)) {
            return;
          } else if (above == null || !above.isOwnFolder() || isVisible(target)) {
            missing.put(link, target);
            return;
          }
          for (Path shown : rules.tailMap(target, false).keySet()) {
            if (shown.startsWith(target)
                && isVisible(shown)
                && !isVisible(requireNonNull(shown.getParent()))) {
              missing.put(link.resolve(target.relativize(shown)), shown);
            }
          }
        });
    missing.keySet().removeIf(rules::containsKey);
    return missing;
  }

  Set<Path> forbidden() {
    return forbidden;
  }

  /**
   * The writable folders that lead to a rule. They must keep their names, or a command could move
   * what is protected to where the next one finds it unprotected.
   */
  NavigableSet<Path> pinnedFolders() {
    TreeSet<Path> pinned = new TreeSet<>();
    for (Path path : rules.keySet()) {
      Rule above = ruleFor(path.getParent());
      if (above != null && above.access() == Access.WRITE) {
        for (Path up = requireNonNull(path.getParent());
            !up.equals(above.path());
            up = requireNonNull(up.getParent())) {
          pinned.add(up);
        }
      }
    }
    return pinned;
  }

  /** Resolves {@code path} a name at a time, and takes note of each link. */
  private Path trace(Path path, int linksLeft) throws IOException {
    Path real = requireNonNull(path.getRoot());
    for (Path name : path) {
      Path next = real.resolve(name).normalize();
      if (Files.isSymbolicLink(next)) {
        if (linksLeft == 0 || at(real) == Access.WRITE) {
          throw new IOException("this link is not to be followed");
        }
        real = trace(real.resolve(Files.readSymbolicLink(next)), linksLeft - 1);
        links.put(next, real);
      } else {
        real = next;
      }
    }
    return real;
  }
}
