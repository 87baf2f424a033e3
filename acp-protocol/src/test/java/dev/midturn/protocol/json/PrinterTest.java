package dev.midturn.protocol.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.net.URI;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Gson's own writer says what is right. */
class PrinterTest {
  private final Random random = new Random(7);

  @Test
  void anyTreeIsWrittenAsGsonWritesIt() {
    for (int i = 0; i < 2_000; i++) {
      JsonElement tree = tree(4);
      assertThat(Json.write(tree)).isEqualTo(tree.toString());
    }
  }

  @Test
  void aNumberThatJsonLacksIsRefused() {
    assertThatThrownBy(() -> Json.write(List.of(Double.NaN))).hasMessageContaining("NaN");
  }

  @Test
  void anUnknownTypeIsRefusedWithoutItsText() {
    assertThatThrownBy(() -> Json.write(URI.create("secret")))
        .hasMessage("No JSON form for class java.net.URI");
  }

  private JsonElement tree(int depth) {
    return switch (random.nextInt(depth == 0 ? 5 : 7)) {
      case 0 -> JsonNull.INSTANCE;
      case 1 -> new JsonPrimitive(random.nextBoolean());
      case 2 -> new JsonPrimitive(random.nextLong());
      case 3 -> new JsonPrimitive(random.nextGaussian() * 1e10);
      case 4 -> new JsonPrimitive(text());
      case 5 -> {
        JsonArray array = new JsonArray();
        random.ints(random.nextInt(4)).forEach(any -> array.add(tree(depth - 1)));
        yield array;
      }
      default -> {
        JsonObject object = new JsonObject();
        random.ints(random.nextInt(4)).forEach(any -> object.add(text(), tree(depth - 1)));
        yield object;
      }
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(4), 0, 7).forEach(i -> text.append("a,\"\\\n}é".charAt(i)));
    return text.toString();
  }
}
