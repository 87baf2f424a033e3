package dev.midturn.protocol.json;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Shapes.Component;
import dev.midturn.protocol.json.Shapes.RecordShape;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes records, lists, maps and JSON trees as JSON text. Gson's writer is not used: loading it
 * starts the JDK's formatter and regular expressions, which an {@code initialize} would wait for.
 */
final class Printer {
  private final StringBuilder out = new StringBuilder(256);
  private final @Nullable UnaryOperator<String> strings;

  /** {@code strings}, if given, replaces each string that is a value. */
  Printer(@Nullable UnaryOperator<String> strings) {
    this.strings = strings;
  }

  String text(@Nullable Object value) {
    print(value);
    return out.toString();
  }

  private void print(@Nullable Object value) {
    if (value instanceof String text) {
      quote(strings == null ? text : strings.apply(text));
    } else if (value instanceof Id id) {
      print(id.value());
    } else if (value instanceof Verbatim verbatim) {
      out.append(verbatim.json());
    } else if (value instanceof Record record) {
      printRecord(record);
    } else if (value == null || value instanceof JsonNull) {
      out.append("null");
    } else if (value instanceof Boolean || (value instanceof Number number && isFinite(number))) {
      out.append(value);
    } else if (value instanceof Enum<?> constant) {
      print(Json.nameOf(constant));
    } else if (value instanceof Iterable<?> items) {
      out.append('[');
      for (Object item : items) {
        print(item);
        out.append(',');
      }
      end(']');
    } else if (value instanceof Map<?, ?> entries) {
      out.append('{');
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        quote((String) entry.getKey());
        out.append(':');
        print(entry.getValue());
        out.append(',');
      }
      end('}');
    } else if (value instanceof JsonObject object) {
      print(object.asMap());
    } else if (value instanceof JsonPrimitive primitive) {
      print(unwrap(primitive));
    } else {
      // Anything but a number may hold a secret.
      throw new IllegalArgumentException(
          "No JSON form for " + (value instanceof Number ? value : value.getClass()));
    }
  }

  private void printRecord(Record record) {
    RecordShape shape = Shapes.of(record.getClass());
    out.append(shape.opening());
    @Nullable Object[] values = shape.valuesOf(record);
    for (int i = 0; i < values.length; i++) {
      Component component = shape.components().get(i);
      if (values[i] != null || component.writeNull()) {
        out.append(component.key());
        print(values[i]);
        out.append(',');
      }
    }
    end('}');
  }

  /** The bracket takes the place of the last member's comma. */
  private void end(char bracket) {
    int last = out.length() - 1;
    if (out.charAt(last) == ',') {
      out.setLength(last);
    }
    out.append(bracket);
  }

  private void quote(String text) {
    out.append('"');
    int written = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      // Some readers of lines take Unicode's two separators for the end of one.
      if (c < ' ' || c == '"' || c == '\\' || c == '\u2028' || c == '\u2029') {
        out.append(text, written, i).append(escape(c));
        written = i + 1;
      }
    }
    out.append(written == 0 ? text : text.substring(written)).append('"');
  }

  private static String escape(char c) {
    return switch (c) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      case '\b' -> "\\b";
      case '\f' -> "\\f";
      default -> "\\u" + HexFormat.of().toHexDigits(c);
    };
  }

  private static boolean isFinite(Number number) {
    return !(number instanceof Double || number instanceof Float)
        || Double.isFinite(number.doubleValue());
  }

  private static Object unwrap(JsonPrimitive primitive) {
    if (primitive.isBoolean()) {
      return primitive.getAsBoolean();
    }
    return primitive.isNumber() ? primitive.getAsNumber() : primitive.getAsString();
  }
}
