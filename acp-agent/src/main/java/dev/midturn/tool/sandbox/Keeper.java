package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.tool.file.BlobIds;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;

/**
 * A process that lasts as long as a session's sandbox. It holds the private network open, and
 * removes the temporary folder when its pipe from the agent closes, as it does even after SIGKILL.
 */
record Keeper(Process process, long pid, Path folder) {
  /** The pause gives the session's commands time to end before their files go. */
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM PIPE; echo $$; exec >/dev/null 2>&1; read -r _
      command -p sleep 0.2; command -p chmod -R u+rwx "$@"; command -p rm -rf "$@"
      """;

  /** It will remove the folders {@code expired} along with its own. */
  static Keeper start(ProcessLauncher launcher, List<String> wrapper, List<Path> expired)
      throws IOException {
    Path folder = Files.createTempDirectory("midturn-").toRealPath();
    try {
      List<String> line = new ArrayList<>(wrapper);
      line.addAll(List.of("/bin/sh", "-c", SCRIPT, "midturn-sandbox", folder.toString()));
      expired.forEach(path -> line.add(path.toString()));
      Process process = launcher.helper(line);
      String first = requireNonNullElse(process.inputReader(UTF_8).readLine(), "it ended at once");
      if (!first.matches("\\d+")) {
        process.getOutputStream().close();
        throw new IOException(first);
      }
      Keeper keeper = new Keeper(process, Long.parseLong(first), folder);
      for (Path part : List.of(keeper.temp(), keeper.files(), keeper.requests())) {
        Files.createDirectory(part);
      }
      return keeper;
    } catch (IOException e) {
      Files.deleteIfExists(folder);
      throw e;
    }
  }

  /** The commands' temporary folder. */
  Path temp() {
    return folder.resolve("tmp");
  }

  /** What commands can read but not change. */
  Path files() {
    return folder.resolve("files");
  }

  /** Where commands leave {@link GitRequests}. */
  Path requests() {
    return folder.resolve("requests");
  }

  /** One of the {@link #files}, with {@code content}. */
  synchronized Path fileOf(byte[] content) throws IOException {
    Path file = files().resolve(BlobIds.of(content, true));
    return Files.exists(file) ? file : Files.write(file, content);
  }

  void release() {
    IOUtils.closeQuietly(process.getOutputStream());
  }
}
