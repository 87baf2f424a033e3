package dev.midturn.port;

import dev.midturn.protocol.content.McpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where a session works: its folder, and what the editor adds to it.
 *
 * @param additionalRoots more folders that tools may read and change as they do {@code root}
 */
public record Workspace(
    Path root,
    List<Path> additionalRoots,
    List<McpServer> mcpServers,
    @Nullable BufferReader bufferReader,
    @Nullable BufferWriter bufferWriter) {
  public Workspace {
    root = root.toAbsolutePath();
    additionalRoots = additionalRoots.stream().map(root::resolve).toList();
  }

  public Workspace(
      Path root,
      List<McpServer> mcpServers,
      @Nullable BufferReader bufferReader,
      @Nullable BufferWriter bufferWriter) {
    this(root, List.of(), mcpServers, bufferReader, bufferWriter);
  }

  public Workspace withAdditionalRoots(List<Path> folders) {
    return new Workspace(root, folders, mcpServers, bufferReader, bufferWriter);
  }

  /** A plain folder, with no editor behind it. */
  public static Workspace at(Path root) {
    return new Workspace(root, List.of(), null, null);
  }

  /** Reads a file as the editor has it, unsaved changes included. */
  @FunctionalInterface
  public interface BufferReader {
    CompletableFuture<String> read(Path file);
  }

  /** Writes a file through the editor. */
  @FunctionalInterface
  public interface BufferWriter {
    CompletableFuture<?> write(Path file, String content);
  }
}
