package dev.midturn.tool.sandbox.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;

import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here looks a name up or opens a connection. */
class HostGateTest {
  @ParameterizedTest
  @CsvSource({
    "198.51.100.7, PUBLIC",
    "2001:db8::1, PUBLIC",
    "64:ff9b::198.51.100.7, PUBLIC",
    "10.0.0.7, PRIVATE",
    "172.31.0.7, PRIVATE",
    "100.127.0.7, PRIVATE",
    "fd12::7, PRIVATE",
    "127.9.9.9, FORBIDDEN",
    "0.1.2.3, FORBIDDEN",
    "169.254.1.7, FORBIDDEN",
    "224.0.0.1, FORBIDDEN",
    "::, FORBIDDEN",
    "fe80::7, FORBIDDEN",
    "::127.0.0.1, FORBIDDEN",
    "64:ff9b::169.254.1.7, FORBIDDEN"
  })
  void anAddressCountsAsWhereItLeads(String literal, AddressKind kind) throws Exception {
    assertThat(AddressKind.of(address(literal))).isEqualTo(kind);
  }

  @Test
  void aNameIsNotLookedUpBeforeItIsAllowed() {
    HostGate.Resolver resolver = mock(HostGate.Resolver.class);
    HostGate gate =
        new HostGate(
            (host, onPrivateNetwork) -> {
              throw new Refusal(403, "no");
            },
            resolver);

    assertThatThrownBy(() -> gate.admit("hunter2.a.example")).hasMessage("no");
    verifyNoInteractions(resolver);
  }

  @Test
  void aPublicAddressDoesNotCarryOthersPastTheGate() throws Exception {
    InetAddress open = address("198.51.100.7");
    InetAddress[] all = {address("127.0.0.1"), address("10.0.0.7"), open};

    assertThat(new HostGate((host, onPrivateNetwork) -> {}, host -> all).admit("a.example"))
        .containsExactly(open);
  }

  private static InetAddress address(String literal) throws Exception {
    return InetAddress.getAllByName(literal)[0];
  }
}
