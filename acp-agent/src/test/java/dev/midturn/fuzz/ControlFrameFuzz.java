package dev.midturn.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import dev.midturn.front.headless.ControlFrame;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;

/** Any line of NDJSON input is some frame, and a steer that passes is within its limits. */
public final class ControlFrameFuzz {
  private static final SessionId SESSION = new SessionId("1_1");

  private ControlFrameFuzz() {}

  public static void fuzzerTestOneInput(byte[] data) {
    ControlFrame frame = ControlFrame.parse(new String(data, UTF_8), SESSION);
    String id = new String(Json.write(frame.id()).getBytes(UTF_8), UTF_8);
    assertThat(Json.parse(id))
        .as("the id comes back")
        .isEqualTo(frame.id() == null ? JsonNull.INSTANCE : frame.id());
    if (frame instanceof ControlFrame.Steer steer) {
      assertThat(steer.request().sessionId()).isEqualTo(SESSION);
      assertThat(steer.request().inputId()).hasSizeBetween(1, 128);
      assertThat(UTF_8.newEncoder().canEncode(steer.request().content().joined())).isTrue();
    }
  }
}
