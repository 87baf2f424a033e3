package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Linux. Each command has mounts and process ids of its own, and joins the keeper's network, which
 * has only a loopback. It stays in its process group, so that stopping that ends the sandbox too.
 */
record Bubblewrap(String bwrap, String nsenter) implements Enforcer {
  private static final Path TMP = Path.of("/tmp");
  private static final Path RUN = Path.of("/run");

  /** Bubblewrap takes 9,000 arguments, and each mount makes the next one slower. */
  private static final int MAX_MOUNTS = 2000;

  @Override
  public List<String> keeperWrapper() {
    return List.of(bwrap, "--unshare-user", "--unshare-net", "--dev-bind", "/", "/");
  }

  @Override
  public Path tempAsSeen(Keeper keeper) {
    return TMP;
  }

  @Override
  public boolean mayBeTemp(Path path) {
    return path.startsWith(TMP);
  }

  @Override
  public String description() {
    return "Its /tmp and its localhost are private to this session.";
  }

  @Override
  public List<String> wrapper(FileRules rules, Keeper keeper, Path folder, String searchPath)
      throws IOException {
    hideSockets(rules);
    Set<Path> pinned = rules.pinnedFolders();
    if (rules.inOrder().size() + pinned.size() > MAX_MOUNTS) {
      throw new IOException(
          "there are too many secret files and repositories here for the sandbox to guard. Use outside_sandbox.");
    }
    List<String> line = new ArrayList<>();
    add(line, nsenter, "-U", "-n", "--preserve-credentials", "-t", keeper.pid());
    add(line, bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL");
    add(line, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc");
    // A mount point cannot be renamed even when a later mount covers it. Being covered, it does not
    // get in the way of moving and linking files, as a boundary between mounts would.
    pinned.forEach(path -> add(line, "--ro-bind-try", path, path));
    List<String> sealing = new ArrayList<>();
    for (Map.Entry<Path, FileRules.Access> rule : rules.inOrder().entrySet()) {
      Path path = rule.getKey();
      String standIn = rules.standIn(path);
      if (path.startsWith(TMP) && rules.at(TMP) == FileRules.Access.HIDDEN) {
        requireNoLink(keeper.temp().resolve(TMP.relativize(path)));
      }
      if (rule.getValue() != FileRules.Access.HIDDEN) {
        add(line, rule.getValue() == FileRules.Access.WRITE ? "--bind" : "--ro-bind", path, path);
      } else if (path.equals(TMP)) {
        add(line, "--bind", keeper.temp(), TMP);
      } else if (Files.isDirectory(path)) {
        add(line, "--tmpfs", path);
        add(sealing, "--remount-ro", path); // Or what is written there would vanish in silence.
      } else {
        // A device on such a mount cannot be opened, so nothing mistakes it for an empty file.
        add(line, "--ro-bind", standIn == null ? "/dev/null" : keeper.fileOf(standIn), path);
      }
    }
    // NixOS and fnm put links in /run on the PATH.
    for (String entry : new TreeSet<>(List.of(searchPath.split(":", -1)))) {
      Path real = entry.startsWith("/run/") ? Places.realOrSame(Path.of(entry)) : RUN;
      if (!real.startsWith(RUN) && rules.at(RUN) == FileRules.Access.HIDDEN) {
        add(line, "--symlink", real, Path.of(entry));
      }
    }
    line.addAll(sealing);
    add(line, "--chdir", folder, "--");
    return line;
  }

  /**
   * A read-only mount does not stop a connection. The sandbox's own sockets are not listed here.
   */
  private static void hideSockets(FileRules rules) throws IOException {
    for (String line :
        new String(Files.readAllBytes(Path.of("/proc/net/unix")), UTF_8).split("\n", -1)) {
      int start = line.indexOf(" /");
      Path socket = start < 0 ? null : Path.of(line.substring(start + 1));
      if (socket != null
          && !socket.startsWith(RUN)
          && !socket.startsWith("/dev")
          && !Files.isRegularFile(socket)
          && !Files.isDirectory(socket)) {
        rules.hide(socket);
      }
    }
  }

  /** Bubblewrap would follow a link that a command has put on the way to a mount point. */
  private static void requireNoLink(Path mountPoint) throws IOException {
    if (Stream.iterate(mountPoint, Objects::nonNull, Path::getParent)
        .anyMatch(Files::isSymbolicLink)) {
      throw new IOException("a link in the sandbox's /tmp stands in the way of the workspace.");
    }
  }

  private static void add(List<String> line, Object... words) {
    for (Object word : words) {
      line.add(word.toString());
    }
  }
}
