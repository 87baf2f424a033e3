package dev.midturn.front.terminal.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Folders;
import dev.midturn.io.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's own editor, on a copy of the draft that exists only while it is open. */
public final class ExternalEditor implements AutoCloseable {
  private final String command;
  private @Nullable Path folder;
  private @Nullable Process process;

  public ExternalEditor(Map<String, String> env) {
    this.command =
        Stream.of("VISUAL", "EDITOR")
            .map(name -> env.getOrDefault(name, ""))
            .filter(value -> !value.isBlank())
            .findFirst()
            .orElse("vi");
  }

  /** Blocks until the editor has ended, and returns what it saved. */
  public String edit(String draft) throws IOException {
    try (ExternalEditor cleanUp = this) {
      Path file = newFolder().resolve("message.md");
      Files.write(file, draft.getBytes(UTF_8));
      int status = start(file).onExit().join().exitValue();
      if (status == 127) {
        throw new IOException("`" + command + "` was not found. Set EDITOR to your editor.");
      } else if (status != 0) {
        throw new IOException("`" + command + "` ended with status " + status + ".");
      }
      return new String(Files.readAllBytes(file), UTF_8)
          .replaceFirst("^\ufeff", "")
          .replace("\r\n", "\n")
          .replaceFirst("\n\\z", "");
    }
  }

  /** Ends an editor that is still open, and removes the copy with the editor's swap and backups. */
  @Override
  public synchronized void close() throws IOException {
    if (process != null) {
      Programs.stop(process);
      process = null;
    }
    if (folder != null) {
      Folders.delete(folder);
      folder = null;
    }
  }

  private synchronized Path newFolder() throws IOException {
    folder = Files.createTempDirectory("midturn-draft");
    return folder;
  }

  /** Through a shell, as git does, since the variable may hold options: {@code code --wait}. */
  private synchronized Process start(Path file) throws IOException {
    process =
        new ProcessBuilder("/bin/sh", "-c", command + " \"$1\"", "sh", file.toString())
            .inheritIO()
            .start();
    return process;
  }
}
