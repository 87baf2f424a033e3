package dev.midturn.model.request;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the JSON Schemas that providers refuse. The result allows at least all that the original
 * did: the tool's own server still checks each call.
 */
final class ToolSchemas {
  private static final String PROPERTIES = "properties";
  private static final String REQUIRED = "required";
  private static final String ITEMS = "items";
  private static final String ANY_OF = "anyOf";
  private static final List<String> CHOICES = List.of(ANY_OF, "oneOf");
  private static final List<String> MAPS_OF_SCHEMAS =
      List.of(PROPERTIES, "$defs", "definitions", "patternProperties");
  private static final List<String> HOLDERS_OF_SCHEMAS =
      List.of(ITEMS, "prefixItems", "additionalProperties", ANY_OF, "oneOf", "allOf", "not");

  /** References may form a cycle, or fan out without end. */
  private static final int MAX_MERGED = 256;

  private final JsonObject document;
  private int merged;

  private ToolSchemas(JsonObject document) {
    this.document = document;
  }

  static String mend(String schema) {
    JsonObject document =
        Json.parse(schema) instanceof JsonObject object ? object : new JsonObject();
    JsonObject root = new ToolSchemas(document).flattened(document);
    List.of("$schema", "enum", "const", "not").forEach(root::remove);
    root.addProperty("type", "object");
    mendWithin(root);
    return Json.write(root);
  }

  /** One object with the properties of all branches, requiring what every valid call has. */
  private JsonObject flattened(JsonElement schema) {
    JsonObject flat =
        schema instanceof JsonObject object && merged++ < MAX_MERGED
            ? object.deepCopy()
            : new JsonObject();
    JsonObject properties = flat.get(PROPERTIES) instanceof JsonObject own ? own : new JsonObject();
    Set<JsonElement> required = new LinkedHashSet<>(listOf(flat.remove(REQUIRED)));
    List<JsonElement> parts = new ArrayList<>(listOf(flat.remove("allOf")));
    parts.add(referredTo(flat.remove("$ref")));
    for (JsonElement part : parts) {
      required.addAll(mergeInto(properties, part));
    }
    for (String choice : CHOICES) {
      listOf(flat.remove(choice)).stream()
          .map(branch -> mergeInto(properties, branch))
          .reduce((some, others) -> some.stream().filter(others::contains).toList())
          .ifPresent(required::addAll);
    }
    flat.add(PROPERTIES, properties);
    if (!required.isEmpty()) {
      flat.add(REQUIRED, arrayOf(required));
    }
    return flat;
  }

  /** Returns what {@code branch} requires. */
  private List<JsonElement> mergeInto(JsonObject properties, JsonElement branch) {
    if (!branch.isJsonObject()) {
      return List.of();
    }
    JsonObject flat = flattened(branch);
    flat.getAsJsonObject(PROPERTIES)
        .asMap()
        .forEach(
            (name, schema) ->
                properties
                    .asMap()
                    .merge(
                        name,
                        schema,
                        (known, other) ->
                            known.equals(other) ? known : anyOf(List.of(known, other))));
    return listOf(flat.get(REQUIRED));
  }

  private JsonElement referredTo(@Nullable JsonElement reference) {
    if (!(reference instanceof JsonPrimitive pointer && pointer.getAsString().startsWith("#/"))) {
      return JsonNull.INSTANCE;
    }
    JsonElement target = document;
    for (String step : pointer.getAsString().substring(2).split("/", -1)) {
      target =
          target instanceof JsonObject object && object.has(step)
              ? object.get(step)
              : JsonNull.INSTANCE;
    }
    return target;
  }

  /** Replaces what only older drafts allowed, and gives each array its {@code items}. */
  private static void mendWithin(@Nullable JsonElement json) {
    if (json instanceof JsonArray schemas) {
      schemas.forEach(ToolSchemas::mendWithin);
    } else if (json instanceof JsonObject schema) {
      JsonElement type = schema.get("type");
      JsonPrimitive array = new JsonPrimitive("array");
      if (schema.get(ITEMS) instanceof JsonArray tuple) {
        schema.add(ITEMS, tuple.isEmpty() ? new JsonObject() : anyOf(tuple.asList()));
      } else if ((array.equals(type) || listOf(type).contains(array))
          && !(schema.get(ITEMS) instanceof JsonObject)) {
        schema.add(ITEMS, new JsonObject());
      }
      schema.entrySet().removeIf(field -> isOutdated(field.getKey(), field.getValue()));
      HOLDERS_OF_SCHEMAS.forEach(field -> mendWithin(schema.get(field)));
      for (String field : MAPS_OF_SCHEMAS) {
        if (schema.get(field) instanceof JsonObject named) {
          named.asMap().values().forEach(ToolSchemas::mendWithin);
        }
      }
    }
  }

  private static boolean isOutdated(String field, JsonElement value) {
    return field.equals(REQUIRED)
        ? !value.isJsonArray()
        : field.startsWith("exclusiveM") && value instanceof JsonPrimitive flag && flag.isBoolean();
  }

  private static JsonObject anyOf(List<JsonElement> schemas) {
    JsonObject choice = new JsonObject();
    choice.add(ANY_OF, arrayOf(schemas));
    return choice;
  }

  private static JsonArray arrayOf(Iterable<JsonElement> items) {
    JsonArray array = new JsonArray();
    items.forEach(array::add);
    return array;
  }

  private static List<JsonElement> listOf(@Nullable JsonElement json) {
    return json instanceof JsonArray array ? array.asList() : List.of();
  }
}
