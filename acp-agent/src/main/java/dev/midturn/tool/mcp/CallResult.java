package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.tool.file.TextEncoding;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a server answers to a call. Each part reaches the model, or is named if it cannot.
 *
 * @param resultType "input_required" if the call is to be repeated with {@code requestState}
 */
record CallResult(
    @Nullable List<JsonElement> content,
    @Nullable JsonElement structuredContent,
    @Nullable Boolean isError,
    @Nullable String resultType,
    @Nullable String requestState,
    @Nullable JsonElement inputRequests) {
  private static final Set<String> IMAGE_TYPES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

  record Block(
      String type,
      @Nullable String text,
      @Nullable String data,
      @Nullable String mimeType,
      @Nullable Resource resource) {}

  record Resource(
      String uri, @Nullable String mimeType, @Nullable String text, @Nullable String blob) {}

  boolean isInterim() {
    return "input_required".equals(resultType);
  }

  /** Whether the server has questions, although midturn has declared that it answers none. */
  boolean hasQuestions() {
    return inputRequests instanceof JsonObject questions && !questions.isEmpty();
  }

  /** Its text may be of any length. */
  Tool.Output toOutput() {
    List<String> parts = new ArrayList<>();
    List<ContentBlock.Image> images = new ArrayList<>();
    for (JsonElement block : requireNonNullElse(content, List.<JsonElement>of())) {
      parts.add(describe(block, images));
    }
    // A server should repeat its structured result as text, and once is enough.
    if (structuredContent != null
        && !structuredContent.isJsonNull()
        && parts.stream()
            .flatMap(part -> Json.tryParse(part).stream())
            .noneMatch(structuredContent::equals)) {
      parts.add(structuredContent.toString());
    }
    String text = String.join("\n", parts);
    return new Tool.Output(
            text.isBlank() ? "[No output.]" : text, requireNonNullElse(isError, false), null)
        .withImages(images);
  }

  /** A link, or a block of an unknown kind, is given to the model as its JSON. */
  private static String describe(JsonElement json, List<ContentBlock.Image> images) {
    try {
      Block block = Json.bind(json, Block.class, "content");
      Resource resource = block.resource();
      if (block.type().equals("text") && block.text() != null) {
        return block.text();
      } else if (block.data() != null) {
        return describe(block.data(), block.mimeType(), images);
      } else if (resource != null && resource.text() != null) {
        return resource.uri() + ":\n" + resource.text();
      } else if (resource != null && resource.blob() != null) {
        return resource.uri() + ":\n" + describe(resource.blob(), resource.mimeType(), images);
      }
      return json.toString();
    } catch (JsonException | IllegalArgumentException e) {
      return json.toString();
    }
  }

  private static String describe(
      String base64, @Nullable String mimeType, List<ContentBlock.Image> images) {
    byte[] bytes =
        Base64.getDecoder().decode(base64.replaceFirst("^data:[^,]*,", "").replaceAll("\\s", ""));
    String type =
        requireNonNullElse(mimeType, "data").toLowerCase(Locale.ROOT).replace("/jpg", "/jpeg");
    if (IMAGE_TYPES.contains(type) && bytes.length > 0) {
      images.add(new ContentBlock.Image(Base64.getEncoder().encodeToString(bytes), type, null));
      return "[Image " + images.size() + " of this result.]";
    } else if (!TextEncoding.isBinary(bytes, bytes.length)
        && TextEncoding.isUtf8(bytes, 0, bytes.length, true)) {
      return new String(bytes, UTF_8);
    }
    return "[%s bytes of %s, which a model cannot be given.]".formatted(bytes.length, type);
  }
}
