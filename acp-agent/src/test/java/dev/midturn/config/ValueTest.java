package dev.midturn.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
  @ParameterizedTest
  @CsvSource({
    "localhost, http://localhost",
    "127.0.0.1:8080/v1//, http://127.0.0.1:8080/v1",
    "HTTPS://a.example/v1//responses/?key=b/, HTTPS://a.example/v1?key=b/",
    "https://a.example/responses/chat/completions, https://a.example/responses"
  })
  void anAddressLosesOnlyItsRouteAndItsLastSlashes(String typed, String base) {
    assertThat(new Value(typed, "--base-url").url()).hasToString(base);
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost.example", "ftp://a.example", "/", "http://"})
  void anythingElseIsNoAddress(String typed) {
    assertThatThrownBy(new Value(typed, "--base-url")::url)
        .hasMessageContaining("must be an address");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "-1", "1,5", "1.0", "99999999999999999999", "+5", "٥", "0000000000000000005"})
  void aCountIsAWholeNumberFromOne(String typed) {
    assertThatThrownBy(new Value(typed, "--max-requests")::count)
        .hasMessageContaining("must be a whole number");
  }
}
