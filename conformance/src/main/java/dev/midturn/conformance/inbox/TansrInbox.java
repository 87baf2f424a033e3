package dev.midturn.conformance.inbox;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code _tansr.com/session/*}, whose input never outlives its turn. */
public final class TansrInbox extends ReceiptInbox {
  public TansrInbox(AcpSession session) {
    super(session);
  }

  public Node capabilities() {
    return call("_tansr.com/session/input_capabilities").result();
  }

  @Override
  public Optional<Node> target() {
    return Optional.of(capabilities().get("target")).filter(target -> !target.isNull());
  }

  @Override
  public Call send(Input input) {
    return send(input, "content", Node.object("text", input.text()));
  }

  /**
   * Sends the id and target of {@code input} with other parameters, as names and values in turn.
   */
  public Call send(Input input, Object... params) {
    Stream<Object> key = Stream.of("inputId", input.id(), "target", input.target());
    return call("_tansr.com/session/steer", Stream.concat(key, Stream.of(params)).toArray());
  }

  public Node receipt(Input input) {
    return call("_tansr.com/session/input_status", "inputId", input.id(), "target", input.target())
        .result()
        .get("receipt");
  }

  @Override
  public Fate status(Input input) {
    return Fate.ofState(receipt(input).get("state"));
  }

  @Override
  Fate read(Node result) {
    return result.get("outcome").is("accepted")
        ? Fate.ofState(result.get("receipt", "state"))
        : Fate.REFUSED;
  }
}
