package dev.midturn.conformance.inbox;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code _zcoder/input}. */
public final class ZcoderInbox extends QueueInbox {
  public static final String METHOD = "_zcoder/input";

  private static final Pattern ITEM =
      Pattern.compile("(?m)^\\[[\\w-]+] (?:steer|follow_up): (.*)$");

  public ZcoderInbox(AcpSession session) {
    super(session);
  }

  public Node list() {
    return call(METHOD, "action", "list").result();
  }

  @Override
  public Optional<Node> target() {
    return Optional.of(list().get("turn_id")).filter(turn -> !turn.text().isEmpty());
  }

  @Override
  public Call send(Input input) {
    return call(
        METHOD,
        "turnId",
        input.target(),
        "messageId",
        input.id(),
        "mode",
        input.mode(),
        "text",
        input.text());
  }

  @Override
  public Fate status(Input input) {
    return fate(call(METHOD, "action", "status", "messageId", input.id()));
  }

  @Override
  public List<String> pending() {
    return ITEM.matcher(list().get("pending").text()).results().map(item -> item.group(1)).toList();
  }

  @Override
  public Call drop(Input input) {
    return call(METHOD, "action", "drop", "messageId", input.id());
  }
}
