package dev.midturn.tool.sandbox;

import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.sandbox.FileRules.Access;
import dev.midturn.tool.sandbox.FileRules.Rule;
import dev.midturn.tool.sandbox.network.HostPermissions;
import dev.midturn.tool.sandbox.network.SandboxNetwork;
import dev.midturn.tool.sandbox.network.SharedLoopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * macOS. It can allow and deny paths but not mount them. So commands get another {@code HOME}, in
 * which links lead to what they may see of the real one and to the cleaned settings.
 */
record Seatbelt(String sandboxExec) implements Enforcer {
  /** Of the rules that match, the last one holds. */
  private static final String BASE =
      """
      (version 1)
      (deny default)
      (allow process-exec process-fork file-read-metadata sysctl-read user-preference-read)
      (allow ipc-posix-sem ipc-posix-shm pseudo-tty iokit-get-properties)
      (allow signal process-info* (target same-sandbox))
      (deny sysctl-read (sysctl-name-prefix "kern.procargs"))
      ; Java and V8 ask about the processor through what counts as a write.
      (allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))
      (allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
      ; Users and groups, confstr's folders, the check of certificates, and file events.
      (allow mach-lookup
        (global-name "com.apple.system.opendirectoryd.libinfo")
        (global-name "com.apple.system.opendirectoryd.membership")
        (global-name "com.apple.bsd.dirhelper")
        (global-name "com.apple.trustd.agent")
        (global-name "com.apple.FSEvents")
        (global-name "com.apple.system.notification_center")
        (global-name "com.apple.PowerManagement.control"))
      (allow file-read* (literal "/") (subpath "/dev"))
      (deny file-read* (regex #"^/dev/(tty|r?disk)"))
      (allow file-write-data file-ioctl
        (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
      (allow file-read* file-write* file-ioctl
        (literal "/dev/ptmx")
        (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))
      (allow file-ioctl (regex #"^/dev/ttys[0-9]+"))
      ; mktemp, xcrun and compilers take their folders from confstr, and ignore TMPDIR.
      (allow file-read* file-write*
        (regex #"^/private/var/folders/[^/]+/[^/]+/T/(tmp\\.|xcrun_db|hsperfdata_|TemporaryItems)")
        (regex #"^/private/var/folders/[^/]+/[^/]+/C/(clang|org\\.llvm\\.|com\\.apple\\.DeveloperTools)"))
      (allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
      (allow network-bind network-inbound (local ip "localhost:*"))
      (allow network-outbound (remote ip "localhost:*"))
      """;

  private static final List<String> SYSTEM_FOLDERS =
      List.of(
          """
          /usr /bin /sbin /etc /opt /Applications /nix/store /nix/var/nix/profiles
          /System/Library /System/Applications /System/Cryptexes /System/Volumes/Preboot
          /Library/Apple /Library/Developer /Library/Fonts /Library/Frameworks /Library/Java
          /Library/Perl /Library/Preferences /Library/Python /Library/Ruby /Library/TeX
          /var/select /var/db/dyld /var/db/timezone /var/db/xcode_select_link /run/current-system
          """
              .strip()
              .split("\\s+", -1));

  @Override
  public List<String> systemFolders() {
    return SYSTEM_FOLDERS;
  }

  @Override
  public List<String> keeperWrapper() {
    return List.of();
  }

  @Override
  public SandboxNetwork openNetwork(Keeper keeper, ProcessLauncher launcher, HostPermissions hosts)
      throws IOException {
    return new SharedLoopback(launcher, hosts);
  }

  @Override
  public Path nameOf(Path place, Path source) {
    return source;
  }

  @Override
  public boolean mayBeTemp(Path path) {
    return path.toString().contains("/midturn-");
  }

  /** Java would reach 127.0.0.1 through an IPv6 socket, which the profile's localhost misses. */
  @Override
  public List<String> javaOptions(Path temp) {
    return List.of("-Djava.io.tmpdir=" + temp, "-Djava.net.preferIPv4Stack=true");
  }

  @Override
  public String description() {
    return "Use $TMPDIR, not /tmp.";
  }

  @Override
  public List<String> wrapper(
      FileRules rules, Keeper keeper, MountPoints points, Path folder, Set<Integer> closedPorts)
      throws IOException {
    Profile profile = new Profile();
    // Bun and esbuild open each folder above the one that they work in.
    for (Path up = folder.getParent(); up != null; up = up.getParent()) {
      profile.add("(allow file-read-data (literal %1$s))", up);
    }
    for (Rule rule : rules.inOrder()) {
      profile.add(clause(rule.isSubstitute() ? Access.HIDDEN : rule.access()), rule.path());
      Rule above = rules.ruleFor(rule.path().getParent());
      if (above != null && above.isOwnFolder() && rule.access() != Access.HIDDEN) {
        points.link(above, rule.path(), rule.source());
      }
    }
    for (Rule rule : rules.inOrder()) {
      if (rule.isSubstitute()) {
        profile.add(clause(rule.access()), rule.source());
      }
      if (rule.isOwnFolder()) {
        profile.add("(allow network* (subpath %1$s))", rule.source()); // The commands' own sockets.
      }
    }
    for (Map.Entry<Path, Path> link : rules.missingLinks().entrySet()) {
      Rule above = rules.ruleFor(link.getKey());
      if (above != null && above.isOwnFolder()) {
        points.link(above, link.getKey(), link.getValue());
      }
    }
    for (Path pinned : rules.pinnedFolders()) {
      profile.add("(deny file-write-unlink (literal %1$s))", pinned);
    }
    for (Rule rule : rules.inOrder()) {
      if (rule.access() == Access.WRITE) { // Or a link could take its place for the next command.
        profile.add("(deny file-write-unlink (literal %1$s))", rule.source());
      }
    }
    rules.forbidden().forEach(path -> profile.add("(deny file-write* (subpath %1$s))", path));
    for (int port : new TreeSet<>(closedPorts)) {
      profile.text.append("(deny network-outbound (remote ip \"localhost:" + port + "\"))\n");
    }
    List<String> line = new ArrayList<>(List.of(sandboxExec));
    line.addAll(profile.parameters);
    line.addAll(List.of("-p", profile.text.toString(), "--"));
    return line;
  }

  /** Names and sizes stay visible, because programs look at each folder on the way to a file. */
  private static String clause(Access access) {
    return switch (access) {
      case WRITE -> "(allow file-read-data file-read-xattr file-write* (subpath %1$s))";
      case READ ->
          "(allow file-read-data file-read-xattr (subpath %1$s)) (deny file-write* (subpath %1$s))";
      case HIDDEN -> "(deny file-read-data file-read-xattr file-write* (subpath %1$s))";
    };
  }

  /** Paths are parameters, so that no name can be read as part of the profile. */
  private static final class Profile {
    final StringBuilder text = new StringBuilder(BASE);
    final List<String> parameters = new ArrayList<>();

    void add(String clause, Path path) {
      String name = "P" + parameters.size();
      parameters.add("-D" + name + "=" + path);
      text.append(clause.formatted("(param \"" + name + "\")")).append('\n');
    }
  }
}
