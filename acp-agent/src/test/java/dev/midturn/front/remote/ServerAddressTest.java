package dev.midturn.front.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerAddressTest {
  @ParameterizedTest
  @CsvSource({
    "box, http://box:7337",
    "box:80, http://box:80",
    "[::1], http://[::1]:7337",
    "https://box/, https://box",
    "HTTP://box:1/agent/v1/, http://box:1/agent",
    "ws://box:7337/, ws://box:7337/acp",
    "wss://box/agent/acp, wss://box/agent/acp"
  })
  void aTargetIsReadAsPeopleTypeIt(String typed, String meant) {
    assertThat(ServerAddress.parse(typed)).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ftp://box",
        "box:port",
        "box:70000",
        "me:hunter2@box",
        "ws://box?token=hunter2"
      })
  void anyOtherIsRefusedWithoutBeingRepeated(String typed) {
    assertThatThrownBy(() -> ServerAddress.parse(typed))
        .hasMessageContaining("HOST[:PORT]")
        .hasMessageNotContaining("hunter2");
  }
}
