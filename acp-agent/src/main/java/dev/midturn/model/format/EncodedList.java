package dev.midturn.model.format;

import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The list of messages in a request, which is encoded once and not for each request. The last
 * {@code tailLength} items stay as objects, so that they can still be changed.
 */
public final class EncodedList<T> {
  private final String field;
  private final int tailLength;
  private final Buffer encoded = new Buffer();
  private final List<T> tail = new ArrayList<>();

  public EncodedList(String field, int tailLength) {
    this.field = field;
    this.tailLength = tailLength;
  }

  public void add(T item) {
    tail.add(item);
    if (tail.size() > tailLength) {
      write(tail.remove(0), encoded);
    }
  }

  public @Nullable T last() {
    return tail.isEmpty() ? null : tail.get(tail.size() - 1);
  }

  /** The object {@code head} with this array as its last field. */
  public Buffer inside(Record head) {
    return inside(head, UnaryOperator.identity());
  }

  /** The same, with the items of the tail as {@code finish} makes them for this request alone. */
  public Buffer inside(Record head, UnaryOperator<T> finish) {
    Buffer items = encoded.copy();
    for (T item : tail) {
      write(finish.apply(item), items);
    }
    String fields = Json.write(head);
    Buffer body = new Buffer().writeUtf8(fields, 0, fields.length() - 1);
    body.writeUtf8((fields.equals("{}") ? "\"" : ",\"") + field + "\":[")
        .write(items, items.size());
    return body.writeUtf8("]}");
  }

  private static void write(Object item, Buffer items) {
    items.writeUtf8(items.size() == 0 ? "" : ",").writeUtf8(Json.write(item));
  }
}
