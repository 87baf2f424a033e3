package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.tool.file.BufferHistory.Newer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads and replaces whole text files, through the editor when it offers that. */
public final class TextFiles {
  static final int MAX_BYTES = 4 << 20;
  private static final Duration EDITOR_TIMEOUT = Duration.ofSeconds(30);

  private final Workspace workspace;
  private final WorkspaceBoundary boundary;
  private final BufferHistory buffers = new BufferHistory();

  public TextFiles(Workspace workspace, WorkspaceBoundary boundary) {
    this.workspace = workspace;
    this.boundary = boundary;
  }

  SecretFiles secrets() {
    return boundary.secrets();
  }

  /** Whether a change to {@code file} could make another program run something by itself. */
  boolean runsLater(WorkspacePath file) {
    return file.zone() == WorkspacePath.Zone.WORKSPACE
        && AutoRunFiles.includes(file, boundary.places());
  }

  /** A file that changes on disk from now on may have been changed by a command. */
  public void turnStarted() {
    buffers.turnStarted(Instant.now());
  }

  /** Opens a file that is text, and no folder, pipe or device, as UTF-8. */
  public static InputStream open(WorkspacePath file) throws IOException, ToolException {
    requireText(file);
    return TextEncoding.openAsUtf8(file.real());
  }

  /** Whether a {@link #snapshot} can hold it. The editor is not made to load a larger one. */
  static boolean isSmall(WorkspacePath file) throws IOException {
    return !Files.exists(file.real()) || Files.size(file.real()) <= MAX_BYTES;
  }

  /** An editor can hold a file that was never saved. */
  boolean mayExist(WorkspacePath file) {
    return workspace.bufferReader() != null || !Files.notExists(file.real());
  }

  FileSnapshot snapshot(WorkspacePath file, AbortSignal abort) throws ToolException {
    return snapshot(file, bytes(file), abort);
  }

  /** Refuses a file that could not be written back without a loss. */
  FileSnapshot snapshotToChange(WorkspacePath file, AbortSignal abort) throws ToolException {
    FileSnapshot snapshot = snapshot(file, abort);
    if (!snapshot.exact()) {
      throw new ToolException(
          "%s is not %s, and changing it would damage it. Use a command that keeps its encoding."
              .formatted(file.name(), snapshot.charsetName()));
    } else if (snapshot.isDiverged()) {
      throw new ToolException(
          "%s has changed on disk and the editor has other text, so nothing was written. %s"
              .formatted(
                  file.name(),
                  snapshot.newer() == Newer.BOTH
                      ? "Read it again; if they still differ, ask the user to save or reload it."
                      : "Read it again to see both."));
    }
    return snapshot;
  }

  /** The model has been shown how the disk differs from the buffer. */
  void differenceShown(WorkspacePath file, FileSnapshot snapshot) {
    if (snapshot.newer() == Newer.UNKNOWN) {
      buffers.accept(file.real(), snapshot.disk(), requireNonNull(snapshot.buffer()));
    }
  }

  /** Writes {@code text}, provided that the file is still as it was {@code before}. */
  void replace(WorkspacePath file, FileSnapshot before, String text, AbortSignal abort)
      throws ToolException {
    if (!boundary.resolveForWriting(file.asked().toString()).equals(file)) {
      throw changedMeanwhile(file);
    }
    byte[] found = bytes(file);
    FileSnapshot now = snapshot(file, found, abort);
    // Saving the buffer meanwhile changes the disk, but not what the diff was made from.
    if (!isSame(now.text(), before.text())
        || !(Objects.equals(now.disk(), before.disk()) || isSame(now.disk(), before.text()))) {
      throw changedMeanwhile(file);
    }
    abort.check();
    byte[] wanted = before.encode(text);
    try {
      Files.createDirectories(requireNonNull(file.real().getParent()));
      Workspace.BufferWriter writer = workspace.bufferWriter();
      String buffer = now.buffer();
      if (writer != null
          && file.zone() == WorkspacePath.Zone.WORKSPACE
          && (buffer != null || now.charset().equals(UTF_8))) {
        String form =
            buffer == null || buffer.equals(before.text())
                ? text
                : TextStyle.restyle(buffer, TextStyle.plain(text));
        var unused = await(writer.write(file.shown(), form), file, abort);
        restoreWhatTheEditorLost(file, form, found == null ? null : wanted);
      } else if (!AtomicFile.replace(file.real(), found, wanted)) {
        throw changedMeanwhile(file);
      } else if (buffer != null) {
        // The disk now has all that the buffer had, and is the newer one until the editor reloads.
        buffers.accept(file.real(), buffer, buffer);
      }
    } catch (IOException e) {
      throw file.failure("write", e);
    } catch (CompletionException e) {
      throw new ToolException(
          "The editor did not write %s: %s"
              .formatted(file.name(), requireNonNullElse(e.getCause(), e).getMessage()));
    }
  }

  /** Some editors drop the line ends, BOM or encoding when they save, so this restores them. */
  private void restoreWhatTheEditorLost(
      WorkspacePath file, String written, byte @Nullable [] wanted)
      throws IOException, ToolException {
    byte[] saved = bytes(file);
    String disk = saved == null ? null : new String(saved, TextEncoding.of(saved, saved.length));
    if (wanted != null && isSame(disk, written) && !Arrays.equals(saved, wanted)) {
      var unused = AtomicFile.replace(file.real(), saved, wanted);
    }
    buffers.accept(file.real(), disk, written);
  }

  private FileSnapshot snapshot(WorkspacePath file, byte @Nullable [] bytes, AbortSignal abort)
      throws ToolException {
    Charset charset = bytes == null ? UTF_8 : TextEncoding.of(bytes, bytes.length);
    String disk = bytes == null ? null : new String(bytes, charset);
    boolean exact = disk == null || Arrays.equals(disk.getBytes(charset), bytes);
    String buffer = buffer(file, abort);
    // An editor that does not know UTF-16 hands it over as if it were UTF-8.
    if (buffer != null
        && !charset.equals(UTF_8)
        && (buffer.contains("\0") || buffer.startsWith("\ufffd"))) {
      buffer = null;
    }
    Newer newer =
        buffer == null || !exact ? Newer.BUFFER : buffers.compare(file.real(), disk, buffer);
    return new FileSnapshot(disk, charset, exact, buffer, newer);
  }

  /** The editor's text, or null if it has none to give. */
  private @Nullable String buffer(WorkspacePath file, AbortSignal abort) throws ToolException {
    Workspace.BufferReader reader = workspace.bufferReader();
    if (reader == null || file.zone() != WorkspacePath.Zone.WORKSPACE) {
      return null;
    }
    try {
      String text = await(reader.read(file.shown()), file, abort);
      // Some editors answer with an empty buffer for a file that does not exist.
      return text.isEmpty() && !Files.exists(file.real()) ? null : text;
    } catch (CompletionException e) {
      return null;
    }
  }

  private static byte @Nullable [] bytes(WorkspacePath file) throws ToolException {
    if (Files.notExists(file.real())) {
      return null;
    }
    try {
      requireText(file);
      try (InputStream in = Files.newInputStream(file.real(), LinkOption.NOFOLLOW_LINKS)) {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
          throw new ToolException(
              file.name() + " is over 4 MiB, too large for this tool. Change it with a command.");
        }
        return bytes;
      }
    } catch (IOException e) {
      throw file.failure("read", e);
    }
  }

  private static void requireText(WorkspacePath file) throws IOException, ToolException {
    BasicFileAttributes kind = Files.readAttributes(file.real(), BasicFileAttributes.class);
    if (kind.isDirectory()) {
      throw new ToolException(file.shown() + " is a folder. Use list_files to see what it holds.");
    } else if (!kind.isRegularFile()) {
      throw new ToolException(file.name() + " is not a regular file.");
    }
    try (InputStream in = TextEncoding.openAsUtf8(file.real())) {
      byte[] start = in.readNBytes(TextEncoding.SNIFFED_BYTES);
      if (TextEncoding.isBinary(start, start.length)) {
        throw new ToolException(
            file.name()
                + " is a binary file: it holds NUL bytes. To find text in it, use search with its path as the glob.");
      }
    }
  }

  private static boolean isSame(@Nullable String one, @Nullable String other) {
    return (one == null || other == null)
        ? Objects.equals(one, other)
        : TextStyle.plain(one).equals(TextStyle.plain(other));
  }

  private static ToolException changedMeanwhile(WorkspacePath file) {
    return new ToolException(
        file.name() + " changed while this call waited, so nothing was written. Read it again.");
  }

  private static <T> T await(CompletableFuture<T> answer, WorkspacePath file, AbortSignal abort)
      throws ToolException {
    try {
      return abort.await(answer.copy().orTimeout(EDITOR_TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw new ToolException("The editor did not answer about " + file.name() + ".");
      }
      throw e;
    }
  }
}
