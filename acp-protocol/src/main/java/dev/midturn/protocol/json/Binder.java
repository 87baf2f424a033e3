package dev.midturn.protocol.json;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Shapes.Component;
import dev.midturn.protocol.json.Shapes.EnumShape;
import dev.midturn.protocol.json.Shapes.RecordShape;
import dev.midturn.protocol.json.Shapes.UnionShape;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a JSON tree into records. */
final class Binder {
  /**
   * Where a value is: a field's name or an item's index, after its parent. It is spelt out only for
   * an error.
   */
  private record Path(@Nullable Path parent, Object step) {
    @Override
    public String toString() {
      String before = parent == null ? "" : parent.toString();
      return step instanceof Integer
          ? before + "[" + step + "]"
          : before.isEmpty() ? step.toString() : before + "." + step;
    }
  }

  private Binder() {}

  static Object bind(@Nullable JsonElement json, Type type, String name) {
    return bind(json, type, new Path(null, name));
  }

  private static Object bind(@Nullable JsonElement json, Type type, Path path) {
    if (json != null && type == JsonElement.class) {
      return json;
    }
    if (json == null || json.isJsonNull()) {
      throw invalid(path, "is required");
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? map(json, arguments[1], path)
          : list(json, arguments[0], path);
    }
    Class<?> target = (Class<?>) type;
    if (target == String.class) {
      return string(json, path);
    } else if (target == boolean.class || target == Boolean.class) {
      return bool(json, path);
    } else if (target == int.class || target == Integer.class) {
      return (int) integer(json, Integer.MIN_VALUE, Integer.MAX_VALUE, path);
    } else if (target == long.class || target == Long.class) {
      return integer(json, Long.MIN_VALUE, Long.MAX_VALUE, path);
    } else if (target == double.class || target == Double.class) {
      return number(json, "must be a number", path).getAsDouble();
    } else if (target.isEnum()) {
      return constant(json, target, path);
    } else if (Id.class.isAssignableFrom(target)) {
      return construct(Shapes.of(target), new Object[] {string(json, path)}, path);
    }
    JsonObject object = object(json, path);
    return record(object, target.isRecord() ? target : variant(object, target, path), path);
  }

  private static Object record(JsonObject json, Class<?> type, Path path) {
    RecordShape shape = Shapes.of(type);
    @Nullable Object[] values = new Object[shape.components().size()];
    for (int i = 0; i < values.length; i++) {
      Component component = shape.components().get(i);
      JsonElement value = json.get(component.name());
      if (!component.optional() || (value != null && !value.isJsonNull())) {
        values[i] = bind(value, component.type(), new Path(path, component.name()));
      }
    }
    return construct(shape, values, path);
  }

  private static Object construct(RecordShape shape, @Nullable Object[] values, Path path) {
    try {
      return shape.constructor().newInstance(values);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw new JsonException(
            (path.toString().isEmpty() ? "" : path + ": ") + refusal.getMessage(), refusal);
      }
      throw new IllegalStateException(e);
    }
  }

  private static Class<?> variant(JsonObject json, Class<?> type, Path path) {
    UnionShape union = Shapes.ofUnion(type);
    JsonElement tag = json.get(union.tag());
    String name = tag == null ? Tag.DEFAULT : string(tag, new Path(path, union.tag()));
    Class<?> variant = union.variants().getOrDefault(name, union.variants().get(Tag.DEFAULT));
    if (variant == null) {
      throw notOneOf(new Path(path, union.tag()), union.variants().keySet());
    }
    return variant;
  }

  private static Object constant(JsonElement json, Class<?> type, Path path) {
    EnumShape shape = Shapes.ofEnum(type);
    int ordinal = shape.names().indexOf(string(json, path));
    Object constant = ordinal < 0 ? shape.fallback() : type.getEnumConstants()[ordinal];
    if (constant == null) {
      throw notOneOf(path, shape.names());
    }
    return constant;
  }

  private static List<Object> list(JsonElement json, Type itemType, Path path) {
    if (!(json instanceof JsonArray array)) {
      throw invalid(path, "must be an array");
    }
    List<Object> items = new ArrayList<>(array.size());
    for (JsonElement item : array) {
      items.add(bind(item, itemType, new Path(path, items.size())));
    }
    return List.copyOf(items);
  }

  private static Map<String, Object> map(JsonElement json, Type valueType, Path path) {
    Map<String, Object> entries = new LinkedHashMap<>();
    object(json, path)
        .asMap()
        .forEach((key, value) -> entries.put(key, bind(value, valueType, new Path(path, key))));
    return Collections.unmodifiableMap(entries);
  }

  private static JsonObject object(JsonElement json, Path path) {
    if (json instanceof JsonObject object) {
      return object;
    }
    throw invalid(path, "must be an object");
  }

  private static String string(JsonElement json, Path path) {
    if (!(json instanceof JsonPrimitive primitive && primitive.isString())) {
      throw invalid(path, "must be a string");
    }
    if (!Json.isText(primitive)) {
      throw invalid(path, "holds a lone surrogate, which is not Unicode text");
    }
    return primitive.getAsString();
  }

  private static boolean bool(JsonElement json, Path path) {
    if (json instanceof JsonPrimitive primitive && primitive.isBoolean()) {
      return primitive.getAsBoolean();
    }
    throw invalid(path, "must be true or false");
  }

  private static long integer(JsonElement json, long min, long max, Path path) {
    String expected = "must be a whole number";
    try {
      long value = number(json, expected, path).getAsBigDecimal().longValueExact();
      if (value < min || value > max) {
        throw invalid(path, "is out of range");
      }
      return value;
    } catch (ArithmeticException | NumberFormatException e) {
      throw invalid(path, expected);
    }
  }

  private static JsonPrimitive number(JsonElement json, String expected, Path path) {
    if (json instanceof JsonPrimitive primitive && primitive.isNumber()) {
      return primitive;
    }
    throw invalid(path, expected);
  }

  private static JsonException notOneOf(Path path, Collection<String> allowed) {
    return invalid(path, "must be one of: " + String.join(", ", allowed));
  }

  private static JsonException invalid(Path path, String problem) {
    return new JsonException(
        (path.toString().isEmpty() ? "the value" : path) + " " + problem, null);
  }
}
