package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads and replaces whole text files, through the editor when it offers that. */
public final class TextFiles {
  static final int MAX_BYTES = 4 << 20;
  private static final int SNIFFED_BYTES = 8192;
  private static final Duration EDITOR_PATIENCE = Duration.ofSeconds(30);

  /** A file on disk and in the editor, either of which may lack it. */
  record Snapshot(@Nullable String disk, @Nullable String buffer) {
    /** The text as the user sees it, or null if there is no such file. */
    @Nullable String text() {
      return buffer == null ? disk : buffer;
    }
  }

  private final Workspace workspace;
  private final WorkspaceBoundary boundary;

  public TextFiles(Workspace workspace, WorkspaceBoundary boundary) {
    this.workspace = workspace;
    this.boundary = boundary;
  }

  /** Git's test: a NUL near the start. */
  public static boolean isBinary(byte[] start, int length) {
    int end = Math.min(length, SNIFFED_BYTES);
    for (int i = 0; i < end; i++) {
      if (start[i] == 0) {
        return true;
      }
    }
    return false;
  }

  /** Opens a file that is text, and no folder, pipe or device. */
  static InputStream open(WorkspaceBoundary.Place place) throws IOException, ToolException {
    if (Files.isDirectory(place.real())) {
      throw new ToolException(place.shown() + " is a folder. Use list_files to see what it holds.");
    }
    if (!Files.isRegularFile(place.real())) {
      throw new ToolException(
          place.name()
              + (Files.exists(place.real()) ? " is not a regular file." : " does not exist."));
    }
    try (InputStream in = Files.newInputStream(place.real(), LinkOption.NOFOLLOW_LINKS)) {
      byte[] start = in.readNBytes(SNIFFED_BYTES);
      if (isBinary(start, start.length)) {
        throw new ToolException(place.name() + " is a binary file, not UTF-8 text.");
      }
    }
    return Files.newInputStream(place.real(), LinkOption.NOFOLLOW_LINKS);
  }

  /** Refuses a file that could not be written back exactly. */
  Snapshot snapshot(WorkspaceBoundary.Place place, AbortSignal abort) throws ToolException {
    String disk = disk(place);
    return new Snapshot(disk, buffer(place, abort));
  }

  /** The editor's text, or null if it has none to give. */
  @Nullable String buffer(WorkspaceBoundary.Place place, AbortSignal abort) throws ToolException {
    Workspace.BufferReader reader = workspace.bufferReader();
    if (reader == null) {
      return null;
    }
    try {
      String text = await(reader.read(place.shown()), place, abort);
      // Some editors answer with an empty buffer for a file that does not exist.
      return text.isEmpty() && !Files.exists(place.real()) ? null : text;
    } catch (CompletionException e) {
      return null;
    }
  }

  /** Writes {@code text}, provided that the file is still as it was {@code before}. */
  void replace(WorkspaceBoundary.Place place, Snapshot before, String text, AbortSignal abort)
      throws ToolException {
    boolean moved = !boundary.resolveForWriting(place.name()).equals(place);
    Snapshot now = moved ? before : snapshot(place, abort);
    // Saving the buffer meanwhile changes the disk, but not what the diff was made from.
    boolean saved = now.disk() != null && sameText(now.disk(), before.text());
    if (moved
        || !Objects.equals(now.text(), before.text())
        || !(saved || Objects.equals(now.disk(), before.disk()))) {
      throw new ToolException(
          place.name()
              + " changed after the diff was made, so nothing was written. Read it again.");
    }
    abort.check();
    // An editor hides a file's line ends and BOM from us, and is given back the form it gave.
    String forDisk =
        now.disk() == null
                || now.buffer() == null
                || TextStyle.of(now.disk()).equals(TextStyle.of(now.buffer()))
            ? text
            : TextStyle.of(now.disk()).apply(text);
    try {
      Files.createDirectories(requireNonNull(place.real().getParent()));
      Workspace.BufferWriter writer = workspace.bufferWriter();
      if (writer != null) {
        var unused = await(writer.write(place.shown(), text), place, abort);
      }
      // Not every editor that hides them puts them back.
      if (writer == null || (!forDisk.equals(text) && text.equals(disk(place)))) {
        AtomicFile.write(place.real(), forDisk.getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw place.failure("write", e);
    } catch (CompletionException e) {
      throw new ToolException(
          "The editor did not write %s: %s"
              .formatted(place.name(), requireNonNullElse(e.getCause(), e).getMessage()));
    }
  }

  private static boolean sameText(String disk, @Nullable String seen) {
    return seen != null && TextStyle.plain(disk).equals(TextStyle.plain(seen));
  }

  private static @Nullable String disk(WorkspaceBoundary.Place place) throws ToolException {
    if (!Files.exists(place.real())) {
      return null;
    }
    try (InputStream in = open(place)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ToolException(place.name() + " is over 4 MiB. Change it with a command.");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new ToolException(place.name() + " is not UTF-8, and changing it would damage it.");
    } catch (IOException e) {
      throw place.failure("read", e);
    }
  }

  private static <T> T await(
      CompletableFuture<T> answer, WorkspaceBoundary.Place place, AbortSignal abort)
      throws ToolException {
    try {
      return abort.await(answer.copy().orTimeout(EDITOR_PATIENCE.toSeconds(), TimeUnit.SECONDS));
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw new ToolException("The editor did not answer about " + place.name() + ".");
      }
      throw e;
    }
  }
}
