package dev.midturn.protocol.json;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonWriter;
import dev.midturn.protocol.json.Shapes.Component;
import dev.midturn.protocol.json.Shapes.RecordShape;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes records, lists, maps and JSON trees through Gson's writer. */
final class Printer {
  private final StringWriter text = new StringWriter();
  private final JsonWriter out = new JsonWriter(text);
  private final UnaryOperator<String> strings;

  /** {@code strings} replaces each string that is a value. */
  Printer(UnaryOperator<String> strings) {
    this.strings = strings;
  }

  String text(@Nullable Object value) {
    try {
      print(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void print(@Nullable Object value) throws IOException {
    if (value instanceof String string) {
      out.value(strings.apply(string));
    } else if (value instanceof Id id) {
      print(id.value());
    } else if (value instanceof Verbatim verbatim) {
      out.jsonValue(verbatim.json());
    } else if (value instanceof Record record) {
      printRecord(record);
    } else if (value == null || value instanceof JsonNull) {
      out.nullValue();
    } else if (value instanceof Boolean bool) {
      out.value(bool);
    } else if (value instanceof Number number) {
      out.value(number);
    } else if (value instanceof Enum<?> constant) {
      print(Json.nameOf(constant));
    } else if (value instanceof Iterable<?> items) {
      out.beginArray();
      for (Object item : items) {
        print(item);
      }
      out.endArray();
    } else if (value instanceof Map<?, ?> entries) {
      out.beginObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        out.name((String) entry.getKey());
        print(entry.getValue());
      }
      out.endObject();
    } else if (value instanceof JsonObject object) {
      print(object.asMap());
    } else if (value instanceof JsonPrimitive primitive) {
      print(unwrap(primitive));
    } else {
      // Only the class is named, because the value may hold a secret.
      throw new IllegalArgumentException("No JSON form for " + value.getClass());
    }
  }

  private void printRecord(Record record) throws IOException {
    RecordShape shape = Shapes.of(record.getClass());
    out.beginObject();
    if (shape.tagField() != null) {
      out.name(shape.tagField()).value(shape.tag());
    }
    for (Component component : shape.components()) {
      Object value = component.valueIn(record);
      if (value != null || component.writeNull()) {
        out.name(component.name());
        print(value);
      }
    }
    out.endObject();
  }

  private static Object unwrap(JsonPrimitive primitive) {
    if (primitive.isBoolean()) {
      return primitive.getAsBoolean();
    }
    return primitive.isNumber() ? primitive.getAsNumber() : primitive.getAsString();
  }
}
