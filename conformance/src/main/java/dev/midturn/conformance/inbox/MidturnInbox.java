package dev.midturn.conformance.inbox;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code _midturn/input/*}. */
public final class MidturnInbox extends QueueInbox {
  public static final String SUBMIT = "_midturn/input/submit";

  public MidturnInbox(AcpSession session) {
    super(session);
  }

  public Node list() {
    return call("_midturn/input/list").result();
  }

  /** Steers with a {@code timing}, and gives the receipt. */
  @CanIgnoreReturnValue
  public Node steer(String text, String timing) {
    return send(text, "timing", timing).result();
  }

  /** Submits {@code text} with more parameters, as names and values in turn. */
  public Call send(String text, Object... more) {
    return call(
        SUBMIT, Stream.concat(Stream.of("prompt", Blocks.text(text)), Stream.of(more)).toArray());
  }

  /** Changes the input of {@code receipt}, with parameter names and values in turn. */
  public Call edit(Node receipt, Object... changes) {
    Stream<Object> which =
        Stream.of("inputId", receipt.get("inputId"), "revision", receipt.get("revision"));
    return call("_midturn/input/edit", Stream.concat(which, Stream.of(changes)).toArray());
  }

  public Node clear() {
    return call("_midturn/input/clear").result();
  }

  public Node receipt(Input input) {
    return askStatus(input).result();
  }

  private Call askStatus(Input input) {
    return call("_midturn/input/status", "inputId", input.id());
  }

  /** A prompt that is queued as input if the session is busy. */
  public Call prompt(String text, String streamingBehavior) {
    Node meta = Node.object("midturn", Node.object("streamingBehavior", streamingBehavior));
    return call("session/prompt", "prompt", Blocks.text(text), "_meta", meta);
  }

  @Override
  public Optional<Node> target() {
    return Optional.of(list().get("turnId")).filter(turn -> !turn.isNull());
  }

  @Override
  public Call send(Input input) {
    return send(
        input.text(), "mode", input.mode(), "inputId", input.id(), "turnId", input.target());
  }

  @Override
  public Fate status(Input input) {
    return fate(askStatus(input));
  }

  @Override
  public List<String> pending() {
    Node queue = list();
    return Stream.of("steering", "followUp")
        .flatMap(mode -> queue.get(mode).items().stream())
        .sorted(Comparator.comparingLong(item -> item.get("ordinal").number()))
        .map(item -> item.get("text").text())
        .toList();
  }

  @Override
  public Call drop(Input input) {
    return call("_midturn/input/drop", "inputId", input.id());
  }
}
