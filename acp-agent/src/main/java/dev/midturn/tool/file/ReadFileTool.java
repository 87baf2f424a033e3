package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.Arguments;
import dev.midturn.tool.OutputLimit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads part of a text file of any size, holding no more of it than is returned. */
public record ReadFileTool(WorkspaceBoundary boundary, TextFiles files) implements Tool {
  private static final int DEFAULT_LINES = 2000;
  private static final Spec SPEC =
      new Spec(
          "read_file",
          "Read a text file in the workspace. A long file comes in parts; the result says how to go on.",
          """
          {"type":"object","required":["path"],"properties":{
           "path":{"type":"string","description":"Relative to the workspace"},
           "offset":{"type":"integer","description":"The first line to read, counting from 1"},
           "limit":{"type":"integer","description":"How many lines to read"}}}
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
    WorkspaceBoundary.Place place = boundary.resolve(args.path());
    long first = Math.max(1, requireNonNullElse(args.offset(), 1L));
    int limit = requireNonNullElse(args.limit(), DEFAULT_LINES);
    Integer line = args.offset() == null ? null : (int) Math.min(first, Integer.MAX_VALUE);
    return new Action(
        new Preview("Read " + place.name(), ToolKind.READ, place.at(line), List.of()),
        "reading " + place.name(),
        place.real().toString(),
        progress -> {
          try (InputStream in = open(place, abort)) {
            return Output.of(excerpt(from(in, first, abort), first, limit));
          } catch (IOException e) {
            throw place.failure("read", e);
          }
        });
  }

  private InputStream open(WorkspaceBoundary.Place place, AbortSignal abort)
      throws IOException, ToolException {
    boolean editable = true;
    if (Files.exists(place.real())) {
      // The editor is not made to load what is binary or huge.
      TextFiles.open(place).close();
      editable = Files.size(place.real()) <= TextFiles.MAX_BYTES;
    }
    String buffer = editable ? files.buffer(place, abort) : null;
    return buffer == null
        ? TextFiles.open(place)
        : new ByteArrayInputStream(buffer.getBytes(UTF_8));
  }

  /** The text from line {@code first} on: all of it, or more than can be returned. */
  private static String from(InputStream in, long first, AbortSignal abort)
      throws IOException, ToolException {
    byte[] block = new byte[64 * 1024];
    int position = 0;
    int length = 0;
    long line = 1;
    while (line < first && length >= 0) {
      abort.check();
      length = in.read(block);
      for (position = 0; position < length && line < first; position++) {
        if (block[position] == '\n') {
          line++;
        }
      }
    }
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    rest.write(block, position, Math.max(0, length - position));
    rest.write(in.readNBytes(4 * OutputLimit.CHARS));
    if (rest.size() == 0 && first > 1) {
      throw new ToolException("The file ends before line " + first + ".");
    }
    return TextStyle.plain(rest.toString(UTF_8));
  }

  private static String excerpt(String text, long first, int limit) {
    if (text.isEmpty()) {
      return "[The file is empty.]";
    }
    int end = 0;
    int lines = 0;
    while (lines < limit && end < text.length()) {
      int newline = text.indexOf('\n', end);
      int next = newline < 0 ? text.length() : newline + 1;
      if (next > OutputLimit.CHARS) {
        break;
      }
      end = next;
      lines++;
    }
    if (lines == 0) {
      return "%s\n[Line %s is too long and was cut. Any next line is at offset %s.]"
          .formatted(Excerpt.start(text, OutputLimit.CHARS), first, first + 1);
    }
    return end == text.length()
        ? text
        : "%s[Lines %s-%s. Go on with offset %s.]"
            .formatted(text.substring(0, end), first, first + lines - 1, first + lines);
  }
}
