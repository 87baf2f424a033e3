package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ContentBlock;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a file that is an image by its first bytes, whatever it is called. */
final class ImageFile {
  private static final int MAX_BYTES = 16 << 20;
  private static final int SIGNATURE_BYTES = 16;

  private ImageFile() {}

  static Optional<Tool.Output> read(WorkspacePath file) throws IOException, ToolException {
    if (!Files.isRegularFile(file.real())) {
      return Optional.empty();
    }
    try (PushbackInputStream in =
        new PushbackInputStream(
            Files.newInputStream(file.real(), LinkOption.NOFOLLOW_LINKS), SIGNATURE_BYTES)) {
      byte[] start = in.readNBytes(SIGNATURE_BYTES);
      String type = type(new String(start, ISO_8859_1));
      if (type == null) {
        return Optional.empty();
      }
      in.unread(start);
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ToolException(file.name() + " is an image of over 16 MiB. Read a smaller copy.");
      }
      ContentBlock.Image image =
          new ContentBlock.Image(Base64.getEncoder().encodeToString(bytes), type, null);
      return Optional.of(
          Tool.Output.of("[" + file.name() + ", " + type + ", " + bytes.length + " bytes]")
              .withImages(List.of(image)));
    }
  }

  private static @Nullable String type(String start) {
    if (start.startsWith("\211PNG\r\n")) {
      return "image/png";
    } else if (start.startsWith("\377\330\377")) {
      return "image/jpeg";
    } else if ((start.startsWith("GIF87a") || start.startsWith("GIF89a")) && start.contains("\0")) {
      return "image/gif"; // A text could start with these letters too.
    }
    return start.startsWith("RIFF") && start.startsWith("WEBP", 8) ? "image/webp" : null;
  }
}
