package dev.midturn.it.terminal;

import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.Served;
import dev.midturn.it.BlackBox;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A test of the terminal client, on the stage's scripted model. */
abstract class AtTerminal extends BlackBox {
  private final List<PseudoTerminal> terminals = new ArrayList<>();

  @AfterEach
  final void closeTerminals() {
    terminals.forEach(PseudoTerminal::close);
  }

  final PseudoTerminal spawn(List<String> command) {
    PseudoTerminal terminal = new PseudoTerminal(stage, command, 80, 24);
    terminals.add(terminal);
    return terminal;
  }

  final PseudoTerminal connect(String target, String... more) {
    List<String> command =
        Midturn.command("--connect", target, "--token-file", Served.tokenFile(stage).toString());
    return spawn(Stream.concat(command.stream(), Stream.of(more)).toList());
  }

  /** As {@link #open}, or if {@code remote} over a WebSocket to a server with those options. */
  final PseudoTerminal openOn(boolean remote, String... options) {
    if (!remote) {
      return open(options);
    }
    PseudoTerminal terminal = connect("ws://127.0.0.1:" + new Served(stage, options).port);
    terminal.awaitText("Ready");
    return terminal;
  }

  /** The client at 80x24, once it is ready. */
  final PseudoTerminal open(String... options) {
    PseudoTerminal terminal = spawn(Midturn.onModel(stage, options));
    terminal.awaitText("Ready");
    return terminal;
  }

  /**
   * Sends the prompt "start", and gives its model request once some of the answer is on the screen.
   */
  final Exchange startTurn(PseudoTerminal terminal) {
    terminal.send("start", PseudoTerminal.ENTER);
    Exchange first = model.next().stream("Thinking it over");
    terminal.awaitText("Thinking it over");
    return first;
  }
}
