package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.sandbox.FileRules.Access;
import dev.midturn.tool.sandbox.FileRules.Rule;
import dev.midturn.tool.sandbox.network.HostPermissions;
import dev.midturn.tool.sandbox.network.PrivateNetwork;
import dev.midturn.tool.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Linux. Each command has mounts and process ids of its own, and joins the keeper's network, which
 * has only a loopback. It stays in its process group, so that stopping that ends the sandbox too.
 */
record Bubblewrap(String bwrap, String nsenter) implements Enforcer {
  /** Bubblewrap takes 9,000 arguments, and each mount makes the next one slower. */
  private static final int MAX_MOUNTS = 2000;

  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  private static final List<String> SYSTEM_FOLDERS =
      List.of(
          """
          /usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /snap
          /nix/store /nix/var/nix/profiles /gnu/store /home/linuxbrew/.linuxbrew
          /run/current-system /run/opengl-driver /var/cache/fontconfig /var/lib/ca-certificates
          /var/lib/dpkg /var/lib/rpm /var/lib/gems /var/lib/ghc /var/lib/texmf
          """
              .strip()
              .split("\\s+", -1));

  @Override
  public List<String> systemFolders() {
    return SYSTEM_FOLDERS;
  }

  @Override
  public List<String> keeperWrapper() {
    return List.of(bwrap, "--unshare-user", "--unshare-net", "--dev-bind", "/", "/");
  }

  @Override
  public SandboxNetwork openNetwork(Keeper keeper, ProcessLauncher launcher, HostPermissions hosts)
      throws IOException {
    return new PrivateNetwork(keeper.folder(), keeper.pid(), enter(keeper), launcher, hosts);
  }

  @Override
  public Path nameOf(Path place, Path source) {
    return place;
  }

  @Override
  public boolean mayBeTemp(Path path) {
    return path.startsWith(Layout.TEMP);
  }

  @Override
  public List<String> javaOptions(Path temp) {
    return List.of();
  }

  @Override
  public String description() {
    return "/tmp is the session's own.";
  }

  @Override
  public List<String> wrapper(
      FileRules rules, Keeper keeper, MountPoints points, Path folder, Set<Integer> closedPorts)
      throws IOException {
    hideSockets(rules);
    NavigableSet<Path> pinned = rules.pinnedFolders();
    if (rules.size() + pinned.size() > MAX_MOUNTS) {
      throw new IOException(
          "there are too many secret files and repositories here for the sandbox to guard. Use outside_sandbox.");
    }
    List<String> line = new ArrayList<>(enter(keeper));
    add(line, bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL");
    add(line, "--dev", "/dev", "--proc", "/proc");
    pin(pinned, rules, line);
    List<String> sealing = new ArrayList<>();
    for (Rule rule : rules.inOrder()) {
      Path path = rule.path();
      if (isBarred(rule.source().getParent())) {
        continue;
      }
      Rule above = rules.ruleFor(path.getParent());
      boolean isFolder = Files.isDirectory(rule.source());
      if (above != null && above.isOwnFolder()) {
        points.make(above, path, isFolder);
      }
      if (rule.access() != Access.HIDDEN) {
        add(line, rule.access() == Access.WRITE ? "--bind" : "--ro-bind-try", rule.source(), path);
      } else if (isFolder) {
        add(line, "--tmpfs", path);
        add(sealing, "--remount-ro", path); // A write must fail, not vanish with the command.
      } else {
        // The mount forbids devices, so opening this fails and does not give an empty file.
        add(line, "--ro-bind", "/dev/null", path);
      }
    }
    for (Map.Entry<Path, Path> link : rules.missingLinks().entrySet()) {
      Rule above = rules.ruleFor(link.getKey());
      if (above != null && above.isOwnFolder()) {
        points.link(above, link.getKey(), link.getValue());
      } else {
        add(line, "--symlink", link.getValue(), link.getKey());
      }
    }
    line.addAll(sealing);
    add(line, "--remount-ro", "/", "--chdir", folder, "--");
    return line;
  }

  @Override
  public void checkWorkspace(Path root) throws IOException {
    if (AS_ROOT && (isBarred(root) || !allowsRoot(root, PosixFilePermission.OTHERS_WRITE))) {
      throw new IOException(
          "midturn runs as root, which has no special rights in a sandbox, and the workspace belongs to another user. Run it as that user to get one.");
    }
  }

  /**
   * Whether root can enter {@code folder} only by its privileges. It has none in the sandbox, so
   * nothing can be mounted in there, and nothing needs to be.
   */
  private static boolean isBarred(@Nullable Path folder) {
    return AS_ROOT
        && folder != null
        && (!allowsRoot(folder, PosixFilePermission.OTHERS_EXECUTE)
            || isBarred(folder.getParent()));
  }

  private static boolean allowsRoot(Path folder, PosixFilePermission asOther) {
    try {
      return Files.getAttribute(folder, "unix:uid").equals(0)
          || Files.getPosixFilePermissions(folder).contains(asOther);
    } catch (IOException e) {
      return true; // It has gone, which is no matter of rights.
    }
  }

  private List<String> enter(Keeper keeper) {
    return List.of(nsenter, "-U", "-n", "--preserve-credentials", "-t", "" + keeper.pid());
  }

  /**
   * A mount point cannot be renamed even when a later mount covers it. Being covered, it does not
   * get in the way of moving and linking files, as a boundary between mounts would.
   */
  private static void pin(NavigableSet<Path> pinned, FileRules rules, List<String> line) {
    pinned.removeIf(path -> rules.isVisible(path) && isBarred(path.getParent()));
    for (Rule rule : rules.inOrder()) {
      // The deepest come first, because each pin covers what is below it.
      List<Path> own =
          pinned.descendingSet().stream().filter(it -> rule.equals(rules.ruleFor(it))).toList();
      if (!own.isEmpty()) {
        add(line, "--bind", rule.source(), rule.path());
        own.forEach(path -> add(line, "--tmpfs", path));
      }
    }
  }

  /** A read-only mount does not stop a connection. The sandbox's own sockets are not listed. */
  private static void hideSockets(FileRules rules) throws IOException {
    for (String line :
        new String(Files.readAllBytes(Path.of("/proc/net/unix")), UTF_8).split("\n", -1)) {
      int start = line.indexOf(" /");
      Path socket = start < 0 ? null : Path.of(line.substring(start + 1));
      if (socket != null && !Files.isRegularFile(socket) && !Files.isDirectory(socket)) {
        rules.hide(socket);
      }
    }
  }

  private static void add(List<String> line, Object... words) {
    for (Object word : words) {
      line.add(word.toString());
    }
  }
}
