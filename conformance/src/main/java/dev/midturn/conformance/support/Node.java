package dev.midturn.conformance.support;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value, or the absence of one. Scenarios read frames through this and not through the
 * protocol's records, so that a misspelt field there cannot agree with itself here.
 */
public final class Node {
  private static final Node MISSING = new Node(null);

  private final @Nullable JsonElement value;

  private Node(@Nullable JsonElement value) {
    this.value = value;
  }

  public static Node missing() {
    return MISSING;
  }

  public static Node parse(String text) {
    return new Node(Json.parse(text));
  }

  /** The value of {@code text}, which is missing if that is not JSON. */
  public static Node tryParse(String text) {
    return new Node(Json.tryParse(text).orElse(null));
  }

  /** An object of names and values in turn. Null and missing values are left out. */
  public static Node object(@Nullable Object... fields) {
    return new Node(new JsonObject()).with(fields);
  }

  /** A copy of this object with more fields, given as for {@link #object}. */
  public Node with(@Nullable Object... fields) {
    JsonObject copy = new JsonObject();
    keys().forEach(key -> copy.add(key, get(key).value));
    for (int i = 0; i < fields.length; i += 2) {
      JsonElement field = element(fields[i + 1]);
      if (field != null) {
        copy.add(String.valueOf(fields[i]), field);
      }
    }
    return new Node(copy);
  }

  public Node get(String... path) {
    JsonElement found = value;
    for (String key : path) {
      found = found instanceof JsonObject object ? object.get(key) : null;
    }
    return new Node(found);
  }

  public boolean exists() {
    return value != null;
  }

  public boolean isNull() {
    return value instanceof JsonNull;
  }

  public boolean isObject() {
    return value instanceof JsonObject;
  }

  public boolean isText() {
    return value instanceof JsonPrimitive primitive && primitive.isString();
  }

  /** Whether this is the given string, number or boolean. */
  public boolean is(Object expected) {
    return value != null && value.equals(element(expected));
  }

  public String text() {
    if (value instanceof JsonPrimitive primitive && primitive.isString()) {
      return primitive.getAsString();
    }
    throw new AssertionError("expected a string, found " + this);
  }

  public String textOr(String fallback) {
    return isText() ? text() : fallback;
  }

  public long number() {
    if (value instanceof JsonPrimitive primitive && primitive.isNumber()) {
      return primitive.getAsLong();
    }
    throw new AssertionError("expected a number, found " + this);
  }

  /** The elements of an array; none for anything else. */
  public List<Node> items() {
    return value instanceof JsonArray array
        ? array.asList().stream().map(Node::new).toList()
        : List.of();
  }

  /** The string at {@code path} in each element of an array. */
  public List<String> texts(String... path) {
    return items().stream().map(item -> item.get(path).text()).toList();
  }

  /** The names in an object; none for anything else. */
  public Set<String> keys() {
    return value instanceof JsonObject object ? object.keySet() : Set.of();
  }

  private static @Nullable JsonElement element(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Node node) {
      return node.value;
    } else if (value instanceof Collection<?> items) {
      JsonArray array = new JsonArray();
      items.forEach(item -> array.add(element(item)));
      return array;
    } else if (value instanceof Number number) {
      return new JsonPrimitive(number);
    } else if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    return new JsonPrimitive(value.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node node && Objects.equals(value, node.value);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return value == null ? "nothing" : value.toString();
  }
}
