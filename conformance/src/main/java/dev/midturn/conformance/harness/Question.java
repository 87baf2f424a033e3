package dev.midturn.conformance.harness;

import dev.midturn.conformance.support.Node;

/** A permission request that the client has not answered. */
public record Question(AcpClient client, Frame frame) {

  public Node toolCall() {
    return frame.params().get("toolCall");
  }

  public void allow() {
    choose("allow_once");
  }

  public void reject() {
    choose("reject_once");
  }

  /** Picks the option of the given ACP kind. */
  public void choose(String kind) {
    Node option =
        frame.params().get("options").items().stream()
            .filter(offered -> offered.get("kind").is(kind))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no " + kind + " option in " + frame.line()));
    Node outcome = Node.object("outcome", "selected", "optionId", option.get("optionId"));
    client.respond(frame, Node.object("outcome", outcome));
  }
}
