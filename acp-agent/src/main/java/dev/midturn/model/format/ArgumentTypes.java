package dev.midturn.model.format;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.json.Json;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Gives each argument the JSON type that its tool's schema asks for, where it can mean only one
 * thing. Small models write {@code "3"} for 3, and a list as a string of JSON. Anything else is
 * left for the tool to refuse.
 */
public final class ArgumentTypes {
  private ArgumentTypes() {}

  public static Model.Response correct(Model.Response response, List<Tool.Spec> tools) {
    List<Message.Part> parts =
        response.message().parts().stream()
            .map(part -> part instanceof Message.Call call ? correct(call, tools) : part)
            .toList();
    return new Model.Response(
        new Message.Assistant(parts, response.message().author()),
        response.finish(),
        response.usage());
  }

  private static Message.Call correct(Message.Call call, List<Tool.Spec> tools) {
    for (Tool.Spec tool : tools) {
      if (tool.name().equals(call.name())) {
        JsonElement written = Json.parse(call.arguments());
        JsonElement meant = correct(written, Json.parse(tool.parameters()));
        if (meant.isJsonObject() && !meant.equals(written)) {
          return new Message.Call(
              call.id(), call.name(), meant.toString(), call.defect(), call.state());
        }
      }
    }
    return call;
  }

  private static JsonElement correct(JsonElement value, @Nullable JsonElement schema) {
    if (!(schema instanceof JsonObject rules) || value.isJsonNull()) {
      return value;
    }
    JsonElement typed = converted(value, typeIn(rules));
    if (typed instanceof JsonArray items) {
      JsonArray corrected = new JsonArray();
      items.forEach(item -> corrected.add(correct(item, rules.get("items"))));
      return corrected;
    } else if (typed instanceof JsonObject fields
        && rules.get("properties") instanceof JsonObject properties) {
      JsonObject corrected = new JsonObject();
      fields
          .asMap()
          .forEach((name, field) -> corrected.add(name, correct(field, properties.get(name))));
      return corrected;
    }
    return typed;
  }

  /** The one type besides null that {@code schema} allows, or "" if it allows several. */
  private static String typeIn(JsonObject schema) {
    List<JsonElement> types =
        schema.get("type") instanceof JsonArray several
            ? several.asList()
            : schema.has("type") ? List.of(schema.get("type")) : List.of();
    List<String> names =
        types.stream().map(StreamedText::of).filter(name -> !name.equals("null")).toList();
    return names.size() == 1 ? names.get(0) : "";
  }

  private static JsonElement converted(JsonElement value, String type) {
    if (type.isEmpty() || is(value, type)) {
      return value;
    } else if (type.equals("string")) {
      return value.isJsonPrimitive() ? new JsonPrimitive(value.getAsString()) : value;
    }
    JsonElement decoded = is(value, "string") ? decoded(value.getAsString().strip(), value) : value;
    if (is(decoded, type)) {
      return decoded;
    } else if (type.equals("array") && (decoded.isJsonObject() || !is(value, "string"))) {
      // A string is not wrapped, since "a, b" could be one item or two.
      JsonArray one = new JsonArray();
      one.add(decoded);
      return one;
    }
    return value;
  }

  private static JsonElement decoded(String text, JsonElement otherwise) {
    return Json.tryParse(text.matches("True|False") ? text.toLowerCase(Locale.ROOT) : text)
        // Half a surrogate pair would make every later request invalid.
        .filter(decoded -> Json.isText(decoded.toString()))
        .orElse(otherwise);
  }

  private static boolean is(JsonElement value, String type) {
    return switch (type) {
      case "string" -> value instanceof JsonPrimitive scalar && scalar.isString();
      case "boolean" -> value instanceof JsonPrimitive scalar && scalar.isBoolean();
      case "integer", "number" -> value instanceof JsonPrimitive scalar && scalar.isNumber();
      case "array" -> value.isJsonArray();
      case "object" -> value.isJsonObject();
      default -> true;
    };
  }
}
