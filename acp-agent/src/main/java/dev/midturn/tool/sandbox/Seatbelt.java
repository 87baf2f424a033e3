package dev.midturn.tool.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * macOS. It has no private loopback, and the shared one leads to the user's servers, so commands
 * get none.
 */
record Seatbelt(String sandboxExec) implements Enforcer {
  /** Of the rules that match, the last one holds. */
  private static final String BASE =
      """
      (version 1)
      (deny default)
      (allow process-exec process-fork file-read* sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty)
      (allow signal process-info* (target same-sandbox))
      (deny sysctl-read (sysctl-name-prefix "kern.procargs"))
      (allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
      (allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx") (subpath "/dev/fd"))
      """;

  @Override
  public List<String> keeperWrapper() {
    return List.of();
  }

  @Override
  public Path tempAsSeen(Keeper keeper) {
    return keeper.temp();
  }

  @Override
  public boolean mayBeTemp(Path path) {
    return path.toString().contains("/midturn-");
  }

  @Override
  public String description() {
    return "Its temporary folder is $TMPDIR, and it cannot use localhost.";
  }

  /** Paths are parameters, so that no name can be read as part of the profile. */
  @Override
  public List<String> wrapper(FileRules rules, Keeper keeper, Path folder, String searchPath) {
    List<Map.Entry<String, Path>> clauses = new ArrayList<>();
    rules.inOrder().forEach((path, access) -> clauses.add(Map.entry(clause(access), path)));
    rules
        .pinnedFolders()
        .forEach(path -> clauses.add(Map.entry("(deny file-write-unlink (literal %1$s))", path)));
    rules
        .forbidden()
        .forEach(path -> clauses.add(Map.entry("(deny file-write* (subpath %1$s))", path)));
    clauses.add(Map.entry(clause(FileRules.Access.WRITE), keeper.temp()));
    StringBuilder profile = new StringBuilder(BASE);
    List<String> line = new ArrayList<>(List.of(sandboxExec));
    for (int i = 0; i < clauses.size(); i++) {
      line.add("-DP" + i + "=" + clauses.get(i).getValue());
      profile.append(clauses.get(i).getKey().formatted("(param \"P" + i + "\")")).append('\n');
    }
    line.addAll(List.of("-p", profile.toString(), "--"));
    return line;
  }

  /** Names and sizes stay visible, because programs look at each folder on the way to a file. */
  private static String clause(FileRules.Access access) {
    return switch (access) {
      case WRITE -> "(allow file-read-data file-write* (subpath %1$s))";
      case READ -> "(allow file-read-data (subpath %1$s)) (deny file-write* (subpath %1$s))";
      case HIDDEN -> "(deny file-read-data file-write* (subpath %1$s))";
    };
  }
}
