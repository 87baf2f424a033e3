package dev.midturn.protocol.json;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes records as JSON.
 *
 * <p>A component is required unless it is {@code @Nullable}; unknown fields are ignored. Enums are
 * their lower-case names, an {@link Id} is a string, and a sealed interface is a union chosen by
 * its {@link Tagged} field. {@code @SerializedName} renames a component or a constant. A record may
 * refuse a value by throwing {@link IllegalArgumentException} from its constructor.
 */
public final class Json {
  private Json() {}

  /** Parses one RFC 8259 document, without the leniency that Gson has by default. */
  public static JsonElement parse(String text) {
    try {
      return parse(new JsonReader(new StringReader(text)));
    } catch (JsonException e) {
      // Half a surrogate pair is grammatical JSON. Binding refuses it, and can name the field.
      if (String.valueOf(e.getCause()).contains("Unpaired surrogate")) {
        return parse(new HalfPairReader(text));
      }
      throw e;
    }
  }

  private static JsonElement parse(JsonReader reader) {
    reader.setStrictness(Strictness.STRICT);
    try {
      // Peeking throws on an empty document, which Gson reads as null, and on trailing text.
      var unused = reader.peek();
      JsonElement value = JsonParser.parseReader(reader);
      unused = reader.peek();
      return value;
    } catch (IOException | JsonParseException e) {
      if (e.getCause() instanceof OutOfMemoryError memory) {
        throw memory; // Gson reports it as a fault of the document.
      }
      throw new JsonException("not valid JSON", e);
    }
  }

  /** Empty if {@code text} is not JSON. */
  public static Optional<JsonElement> tryParse(String text) {
    return tryRead(text, JsonElement.class);
  }

  /** Empty if {@code text} is not JSON, or does not fit {@code type}. */
  public static <T> Optional<T> tryRead(String text, Class<T> type) {
    try {
      return Optional.of(read(text, type));
    } catch (JsonException e) {
      return Optional.empty();
    }
  }

  public static <T> T read(String text, Class<T> type) {
    return bind(parse(text), type, "");
  }

  /** Binds {@code value}, calling it {@code name} in errors. */
  public static <T> T bind(@Nullable JsonElement value, Class<T> type, String name) {
    return type.cast(Binder.bind(value, type, name));
  }

  /**
   * As {@link #bind}, where nothing or null counts as an object with no fields: peers send either
   * when they have nothing to say. An error then names the first field that is needed.
   */
  public static <T> T bindFields(@Nullable JsonElement value, Class<T> type, String name) {
    return bind(value == null || value.isJsonNull() ? new JsonObject() : value, type, name);
  }

  public static String write(@Nullable Object value) {
    return new Printer(UnaryOperator.identity()).text(value);
  }

  /** Writes {@code value} with each of its strings replaced by what {@code strings} makes of it. */
  public static String write(Object value, UnaryOperator<String> strings) {
    return new Printer(strings).text(value);
  }

  /**
   * Whether {@code value} is a string of Unicode text. UTF-8 cannot carry half a surrogate pair: it
   * would turn into '?' on its way to a peer, the store or a model.
   */
  public static boolean isText(JsonPrimitive value) {
    return value.isString() && isText(value.getAsString());
  }

  public static boolean isText(String text) {
    return text.codePoints()
        .noneMatch(c -> c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE);
  }

  /** The string that stands for an enum constant in JSON. */
  @SuppressWarnings("EnumOrdinal") // Both sides come from the same class at run time.
  public static String nameOf(Enum<?> constant) {
    return Shapes.ofEnum(constant.getDeclaringClass()).names().get(constant.ordinal());
  }

  /** The {@link Tag} of a record that has one. */
  public static String tagOf(Class<?> record) {
    return Objects.requireNonNull(Shapes.of(record).tag());
  }

  /** Strict about everything but what is inside a string value. */
  private static final class HalfPairReader extends JsonReader {
    HalfPairReader(String text) {
      super(new StringReader(text));
    }

    @Override
    public String nextString() throws IOException {
      setStrictness(Strictness.LEGACY_STRICT);
      String value = super.nextString();
      setStrictness(Strictness.STRICT);
      return value;
    }
  }
}
