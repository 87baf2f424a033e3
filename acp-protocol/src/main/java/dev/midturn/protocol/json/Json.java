package dev.midturn.protocol.json;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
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

  public static <T> T read(String text, Class<T> type) {
    return bind(parse(text), type, "");
  }

  /** Binds {@code value}, calling it {@code name} in errors. */
  public static <T> T bind(@Nullable JsonElement value, Class<T> type, String name) {
    return type.cast(Binder.bind(value, type, name));
  }

  public static String write(@Nullable Object value) {
    StringBuilder text = new StringBuilder(256);
    print(value, new JsonWriter(new BuilderWriter(text)));
    return text.toString();
  }

  /** Writes {@code value} with each of its strings replaced by what {@code strings} makes of it. */
  public static String write(Object value, UnaryOperator<String> strings) {
    StringBuilder text = new StringBuilder(256);
    print(
        value,
        new JsonWriter(new BuilderWriter(text)) {
          @Override
          public JsonWriter value(String string) throws IOException {
            return super.value(strings.apply(string));
          }
        });
    return text.toString();
  }

  private static void print(@Nullable Object value, JsonWriter out) {
    try {
      Printer.print(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Whether {@code value} is a string of Unicode text. UTF-8 cannot carry half a surrogate pair: it
   * would turn into '?' on its way to a peer, the store or a model.
   */
  public static boolean isText(JsonPrimitive value) {
    if (!value.isString()) {
      return false;
    }
    String text = value.getAsString();
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return false;
      }
      i += Character.charCount(codePoint);
    }
    return true;
  }

  /** The string that stands for an enum constant in JSON. */
  @SuppressWarnings("EnumOrdinal") // Both sides come from the same class at run time.
  public static String nameOf(Enum<?> constant) {
    return Shapes.constantNames(constant.getDeclaringClass()).get(constant.ordinal());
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

  /** {@link StringWriter} without its lock, which every streamed delta would pay for. */
  private static final class BuilderWriter extends java.io.Writer {
    private final StringBuilder text;

    BuilderWriter(StringBuilder text) {
      this.text = text;
    }

    @Override
    public void write(int c) {
      text.append((char) c);
    }

    @Override
    public void write(String string, int offset, int length) {
      text.append(string, offset, offset + length);
    }

    @Override
    public void write(char[] chars, int offset, int length) {
      text.append(chars, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
