package dev.midturn.conformance.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.inbox.MidturnInbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An ACP agent, with one new session. */
final class AcpDriver implements Driver {
  private final AcpSession session;
  private final long initialized;
  private @Nullable Call turn;

  AcpDriver(AcpClient client, Path folder) {
    client.initialize();
    initialized =
        client
            .frames()
            .await("the handshake", frame -> frame.json().get("result").exists())
            .nanos();
    session = client.newSession("cwd", folder.toString());
  }

  @Override
  public Child process() {
    return session.client().process();
  }

  @Override
  public OptionalLong initialized() {
    return OptionalLong.of(initialized);
  }

  @Override
  public void prompt(String text) {
    turn = session.prompt(text);
  }

  @Override
  public Duration steer(String text) {
    return steer(session, text);
  }

  static Duration steer(AcpSession session, String text) {
    Call call = new MidturnInbox(session).send(text);
    call.result();
    return call.took();
  }

  @Override
  public long awaitTurn() {
    Call call = requireNonNull(turn);
    assertThat(call.stopReason()).isEqualTo("end_turn");
    return call.response().nanos();
  }

  @Override
  public List<Long> relayed(String token) {
    return session.updates("agent_message_chunk").stream()
        .flatMap(
            chunk ->
                Driver.oncePer(
                    token, chunk.update().get("content", "text").textOr(""), chunk.nanos()))
        .toList();
  }
}
