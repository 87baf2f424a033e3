package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.OwnerOnly;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A process that lasts as long as a session's sandbox. It holds the private network open, and
 * removes the temporary folder when its pipe from the agent closes, as it does even after SIGKILL.
 */
record Keeper(Process process, long pid, Path folder) {
  /** It waits for the session's commands to end before it takes their files. */
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM PIPE; echo $$; exec >/dev/null 2>&1; read -r _
      command -p sleep 0.2; command -p chmod -R u+rwx "$1"; command -p rm -rf "$1"
      """;

  static Keeper start(ProcessLauncher launcher, List<String> wrapper) throws IOException {
    // Not createTempDirectory, whose random numbers take longer to set up than the sandbox does.
    Path folder =
        Path.of(System.getProperty("java.io.tmpdir"))
            .toRealPath()
            .resolve("midturn-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    Files.createDirectory(folder, OwnerOnly.FOLDER);
    try {
      List<String> line = new ArrayList<>(wrapper);
      line.addAll(List.of("/bin/sh", "-c", SCRIPT, "midturn-sandbox", folder.toString()));
      Process process = launcher.helper(line);
      String first = requireNonNullElse(process.inputReader(UTF_8).readLine(), "it ended at once");
      if (!first.matches("\\d+")) {
        process.getOutputStream().close();
        throw new IOException(first);
      }
      Keeper keeper = new Keeper(process, Long.parseLong(first), folder);
      Files.createDirectory(keeper.temp());
      return keeper;
    } catch (IOException e) {
      Files.deleteIfExists(folder);
      throw e;
    }
  }

  /** The part of its folder that commands can write to. */
  Path temp() {
    return folder.resolve("tmp");
  }

  /** A file with {@code text} that no command can change. */
  Path fileOf(String text) throws IOException {
    Path file = folder.resolve(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString());
    return Files.exists(file) ? file : Files.writeString(file, text);
  }

  void release() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // It has gone already.
    }
  }
}
