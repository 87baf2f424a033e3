package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.config.OwnerOnly;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The snapshots of one workspace, which its sessions share, so that only the first pays for reading
 * every file. Each session lists the trees that it needs; there are no commits and no refs. One
 * thread of one process uses it at a time.
 */
final class Repository {
  /** Goes before the user's own config, which is still read for its ignore rules. */
  private static final String CONFIG =
      """
      [core]
      repositoryformatversion = 0
      filemode = true
      symlinks = true
      autocrlf = false
      fsmonitor = false
      splitIndex = false
      sparseCheckout = false
      ignoreStat = false
      hooksPath = /dev/null
      compression = 1
      [index]
      skipHash = true
      [diff]
      ignoreSubmodules = none
      """;

  /** Bytes stay as they are, and no attribute in the workspace can start a program. */
  private static final String ATTRIBUTES = "* -text -filter -ident -working-tree-encoding\n";

  private final Path folder;
  private final Map<String, String> env;
  private final long maxBytes;

  Repository(Path folder, Map<String, String> env, long maxBytes) {
    this.folder = folder;
    this.env = env;
    this.maxBytes = maxBytes;
  }

  /** The work tree is the user's repository, if there is one, so that its ignore rules hold. */
  Git open(Path workspace) throws IOException {
    Path top = workspace;
    while (top != null && Files.notExists(top.resolve(".git"))) {
      top = top.getParent();
    }
    Path workTree = requireNonNullElse(top, workspace);
    if (Files.notExists(folder.resolve("HEAD"))) {
      for (String part : List.of("objects", "refs", "info", "sessions")) {
        OwnerOnly.createFolder(folder.resolve(part));
      }
      Files.writeString(folder.resolve("config"), CONFIG);
      Files.writeString(folder.resolve("info/attributes"), ATTRIBUTES);
      Files.writeString(folder.resolve("work-tree"), workTree.toString());
      Files.deleteIfExists(folder.resolve("info/exclude"));
      Files.createSymbolicLink(
          folder.resolve("info/exclude"), workTree.resolve(".git/info/exclude"));
      Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/none\n");
    }
    Files.deleteIfExists(folder.resolve("index.lock")); // From a process that was killed.
    return new Git(folder, Path.of(Files.readString(folder.resolve("work-tree"))), env);
  }

  void keep(SessionId session, List<String> trees) throws IOException {
    Files.write(listOf(session), trees, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  boolean isUsedBy(SessionId session) {
    return Files.exists(listOf(session));
  }

  /** Measuring takes time, so it is done after each sixteenth of the limit. */
  void charge(long addedBytes) throws IOException {
    Path counter = folder.resolve("unmeasured");
    long unmeasured =
        addedBytes + (Files.exists(counter) ? Long.parseLong("0" + Files.readString(counter)) : 0);
    if (unmeasured >= maxBytes / 16) {
      unmeasured = 0;
      while (size() > maxBytes && dropOlderHalf()) {
        prune();
      }
    }
    Files.writeString(counter, Long.toString(unmeasured));
  }

  void forget(SessionId session) throws IOException {
    Files.deleteIfExists(listOf(session));
    if (lists().isEmpty()) {
      try (Stream<Path> contents = Files.walk(folder)) {
        for (Path path : contents.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
      return;
    }
    // The index may be all that still holds this session's files.
    List<String> kept = Files.readAllLines(lists().get(0));
    Files.deleteIfExists(folder.resolve("tree"));
    Files.deleteIfExists(folder.resolve("input"));
    bare()
        .run(
            new AbortSignal(),
            List.of(),
            "read-tree",
            "--reset",
            kept.isEmpty() ? "--empty" : kept.get(kept.size() - 1));
    prune();
  }

  private boolean dropOlderHalf() throws IOException {
    boolean dropped = false;
    for (Path list : lists()) {
      List<String> trees = Files.readAllLines(list);
      int older = (trees.size() + 1) / 2;
      OwnerOnly.replace(
          list, trees.stream().skip(older).map(tree -> tree + "\n").collect(joining()));
      dropped |= older > 0;
    }
    return dropped;
  }

  private void prune() throws IOException {
    Set<String> command = new LinkedHashSet<>(List.of("prune", "--expire=now"));
    for (Path list : lists()) {
      command.addAll(Files.readAllLines(list));
    }
    bare().run(new AbortSignal(), List.of(), command.toArray(String[]::new));
  }

  private long size() throws IOException {
    try (Stream<Path> objects = Files.walk(folder.resolve("objects"))) {
      return objects
          .filter(Files::isRegularFile)
          .mapToLong(object -> object.toFile().length())
          .sum();
    }
  }

  /** For commands that need no workspace, which may be gone. */
  private Git bare() {
    return new Git(folder, folder, env);
  }

  private List<Path> lists() throws IOException {
    try (Stream<Path> lists = Files.list(folder.resolve("sessions"))) {
      return lists.toList();
    }
  }

  private Path listOf(SessionId session) {
    return folder.resolve("sessions").resolve(URLEncoder.encode(session.value(), UTF_8) + ".trees");
  }
}
