package dev.midturn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Call;

/** Assertions on JSON-RPC errors. */
public final class Errors {
  private Errors() {}

  public static void assertRefused(Call call, int code, String reason) {
    assertThat(call.errorCode()).as("%s", call.error()).isEqualTo(code);
    assertThat(call.error().get("data", "reason").text()).isEqualTo(reason);
  }

  /** The call was refused as -32602, in a message that names {@code parameter}. */
  public static void assertInvalid(Call call, String parameter) {
    assertThat(call.errorCode()).as("%s", call.error()).isEqualTo(-32602);
    assertThat(call.error().get("message").text()).contains(parameter);
  }
}
