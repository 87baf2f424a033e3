package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.ToolException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * The standard input of a job. It is a named pipe, because the process's own input is the pipe that
 * tells its watcher when the agent has gone, and unread text would hide that.
 */
final class InputPipe implements AutoCloseable {
  private final Path folder;
  private final FileChannel channel;
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);

  InputPipe() throws IOException {
    folder = Files.createTempDirectory("midturn-job");
    new ProcessBuilder("/bin/sh", "-c", "command -p mkfifo \"$0\"", path().toString())
        .start()
        .onExit()
        .join();
    // Opened only for writing, it would wait for a reader.
    channel = FileChannel.open(path(), READ, WRITE);
  }

  /** Whoever opens it for the job removes it, with its folder. */
  Path path() {
    return folder.resolve("input");
  }

  /** Does not wait for the job to read {@code text}. */
  synchronized void send(String text) throws ToolException {
    if (!channel.isOpen()) {
      throw new ToolException("The job's input is closed.");
    } else if (!writing.isDone()) {
      throw new ToolException("The job has not read what it was sent before, so nothing was sent.");
    }
    writing = Daemons.run("job-input", () -> write(text));
  }

  /** The job reads the end of its input after all that was sent. */
  synchronized void end() {
    writing = writing.thenRun(this::close);
  }

  @Override
  public void close() {
    try (channel) {
      if (Files.deleteIfExists(path())) {
        Files.delete(folder);
      }
    } catch (IOException e) {
      // The job's shell has removed them meanwhile.
    }
  }

  private void write(String text) {
    try {
      for (ByteBuffer rest = UTF_8.encode(text); rest.hasRemaining(); ) {
        channel.write(rest);
      }
    } catch (IOException e) {
      // The job has ended, which is what its result says.
    }
  }
}
