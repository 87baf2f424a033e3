package dev.midturn.protocol.json;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonWriter;
import dev.midturn.protocol.json.Shapes.Component;
import dev.midturn.protocol.json.Shapes.Discriminator;
import dev.midturn.protocol.json.Shapes.RecordShape;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes records, lists, maps and JSON trees as JSON text. */
final class Printer {
  private Printer() {}

  static void print(@Nullable Object value, JsonWriter out) throws IOException {
    if (value == null || value instanceof JsonNull) {
      out.nullValue();
    } else if (value instanceof String text) {
      out.value(text);
    } else if (value instanceof Id id) {
      out.value(id.value());
    } else if (value instanceof Verbatim verbatim) {
      out.jsonValue(verbatim.json());
    } else if (value instanceof Record record) {
      printRecord(record, out);
    } else if (value instanceof Boolean bool) {
      out.value(bool);
    } else if (value instanceof Number number) {
      out.value(number);
    } else if (value instanceof Enum<?> constant) {
      out.value(Json.nameOf(constant));
    } else if (value instanceof Iterable<?> items) {
      out.beginArray();
      for (Object item : items) {
        print(item, out);
      }
      out.endArray();
    } else if (value instanceof Map<?, ?> entries) {
      out.beginObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        print(entry.getValue(), out.name((String) entry.getKey()));
      }
      out.endObject();
    } else if (value instanceof JsonObject object) {
      print(object.asMap(), out);
    } else if (value instanceof JsonPrimitive primitive) {
      print(unwrap(primitive), out);
    } else {
      throw new IllegalArgumentException("No JSON form for " + value.getClass());
    }
  }

  private static void printRecord(Record record, JsonWriter out) throws IOException {
    RecordShape shape = Shapes.of(record.getClass());
    out.beginObject();
    Discriminator tag = shape.discriminator();
    if (tag != null) {
      out.name(tag.field()).value(tag.value());
    }
    for (Component component : shape.components()) {
      Object value;
      try {
        value = component.field().get(record);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
      if (value != null || component.writeNull()) {
        print(value, out.name(component.name()));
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
