package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes the few changes to a repository's config that can run nothing: a branch is renamed, is
 * removed, or follows a branch of a remote that the repository has already.
 */
record BranchSettings(Path commonFolder, HostPrograms programs) {
  private static final Pattern NAME =
      Pattern.compile("[^-\\s\\p{Cntrl}~^:?*\\[\\\\][^\\s\\p{Cntrl}~^:?*\\[\\\\]*");

  /**
   * Takes {@code rename OLD NEW}, {@code remove NAME} or {@code track NAME REMOTE REF}.
   *
   * @param scratch a folder that no command can reach
   */
  void change(List<String> request, Path scratch) throws IOException {
    if (request.size() < 2 || !request.stream().allMatch(NAME.asMatchPredicate())) {
      throw new IOException("that is no branch name");
    }
    Path config = commonFolder.resolve("config");
    Path lock = Files.createFile(commonFolder.resolve("config.lock"));
    Path draft = scratch.resolve("config");
    try {
      Files.write(draft, Files.readAllBytes(config));
      edit(draft, request);
      // Renaming a new file over it would lift the read-only mount from the commands that run.
      Files.write(
          config,
          Files.readAllBytes(draft),
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
    } finally {
      Files.deleteIfExists(lock);
    }
  }

  private void edit(Path draft, List<String> request) throws IOException {
    String section = "branch." + request.get(1);
    List<String> keys = git(draft, "--list", "--name-only").lines().toList();
    switch (request.get(0) + "/" + request.size()) {
      case "rename/3" -> {
        if (has(keys, section)) {
          git(draft, "--rename-section", section, "branch." + request.get(2));
        }
      }
      case "remove/2" -> {
        if (has(keys, section)) {
          git(draft, "--remove-section", section);
        }
      }
      case "track/4" -> {
        if (!has(keys, "remote." + request.get(2)) && !request.get(2).equals(".")) {
          throw new IOException("there is no remote " + request.get(2));
        }
        git(draft, "--replace-all", section + ".remote", request.get(2));
        git(draft, "--replace-all", section + ".merge", request.get(3));
      }
      default -> throw new IOException("that is no request");
    }
  }

  private static boolean has(List<String> keys, String section) {
    return keys.stream().anyMatch(key -> key.substring(0, key.lastIndexOf('.')).equals(section));
  }

  @CanIgnoreReturnValue
  private String git(Path draft, String... arguments) throws IOException {
    List<String> line = new ArrayList<>(List.of("config", "--file", draft.toString()));
    line.addAll(List.of(arguments));
    return new String(programs.git(Path.of("/"), line.toArray(String[]::new)), UTF_8);
  }
}
