package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an image, or part of a text file of any size. */
public record ReadFileTool(WorkspaceBoundary boundary, TextFiles files, SeenFiles seen)
    implements Tool {
  private static final int DEFAULT_LINES = 2000;
  private static final int MAX_DISK_ONLY_CHARS = 2000;
  private static final Spec SPEC =
      new Spec(
          "read_file",
          "Read a text file or an image. Each line comes after its number and a tab, which are not in the file. A long file comes in parts.",
          """
          {"type":"object","required":["path"],"properties":{
           "path":{"type":"string","description":"Absolute, or relative to the workspace"},
           "offset":{"type":"integer","description":"The first line to read, counting from 1"},
           "limit":{"type":"integer","description":"How many lines to read; 2000 by default"}}}
          """,
          Effect.READ);

  record Args(String path, @Nullable Long offset, @Nullable Integer limit) {
    Args {
      if ((offset != null && offset < 0) || (limit != null && limit < 1)) {
        throw new IllegalArgumentException("offset and limit must be 1 or more");
      }
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    WorkspacePath path = boundary.locate(args.path());
    long first = Math.max(1, requireNonNullElse(args.offset(), 1L));
    int limit = requireNonNullElse(args.limit(), DEFAULT_LINES);
    Integer line = args.offset() == null ? null : (int) Math.min(first, Integer.MAX_VALUE);
    boolean secret = boundary.secrets().includes(path) && files.mayExist(path);
    String title =
        "Read "
            + path.name()
            + (secret
                ? ", which may hold secrets"
                : path.isOutside() ? ", outside the workspace" : "");
    Action action =
        new Action(
            new Preview(title, ToolKind.READ, path.at(line), List.of()),
            "reading " + path.name(),
            path.real().toString(),
            context -> {
              try {
                if (!boundary.locate(args.path()).equals(path)) {
                  throw new ToolException(
                      path.name()
                          + " was replaced by a link while this call waited. Read it again.");
                }
                Optional<Output> image = ImageFile.read(path);
                return image.isPresent() ? image.get() : Output.of(read(path, first, limit, abort));
              } catch (IOException e) {
                throw path.failure("read", e);
              }
            });
    Action placed = path.isOutside() ? action.with(Trait.READS_OUTSIDE) : action;
    return secret ? placed.with(Trait.EXPOSES_SECRETS) : placed;
  }

  private String read(WorkspacePath path, long first, int limit, AbortSignal abort)
      throws IOException, ToolException {
    if (!TextFiles.isSmall(path)) {
      try (InputStream in = TextFiles.open(path)) {
        FileExcerpt excerpt = FileExcerpt.read(in, first, limit, abort);
        return excerpt.text() + (excerpt.utf8() ? "" : misreadNote("UTF-8"));
      }
    }
    FileSnapshot file = files.snapshot(path, abort);
    String text = file.text();
    if (text == null) {
      throw new NoSuchFileException(path.name());
    }
    FileExcerpt excerpt =
        FileExcerpt.read(new ByteArrayInputStream(text.getBytes(UTF_8)), first, limit, abort);
    seen.read(path, text, (int) first, excerpt.wholeLines());
    if (file.isDiverged()) {
      seen.onceSeen(() -> files.differenceShown(path, file));
    }
    return excerpt.text()
        + (file.exact() ? "" : misreadNote(file.charsetName()))
        + (file.isDiverged() ? diskNote(requireNonNullElse(file.disk(), ""), text) : "");
  }

  private static String misreadNote(String charset) {
    return "\n[The file is not " + charset + ". \ufffd stands for bytes that could not be read.]";
  }

  private static String diskNote(String disk, String buffer) {
    Set<String> inEditor = TextStyle.plain(buffer).lines().collect(toSet());
    String diskOnly =
        TextStyle.plain(disk)
            .lines()
            .filter(line -> !inEditor.contains(line))
            .collect(joining("\n"));
    return "\n[This is the editor's text. The file on disk has changed and differs from it"
        + (diskOnly.isEmpty()
            ? ".]"
            : ". Only the disk has:\n" + Excerpt.abbreviate(diskOnly, MAX_DISK_ONLY_CHARS) + "\n]");
  }
}
