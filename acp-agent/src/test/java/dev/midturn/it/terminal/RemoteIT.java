package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ALT_UP;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_D;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_G;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ESCAPE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RemoteIT extends AtTerminal {
  /** Starts {@code midturn serve} and gives its host and port. */
  private String serve() {
    return "127.0.0.1:" + new Served(stage).port;
  }

  @Test
  void overTheBridgeItQueuesAndOffersOnlyTheKeysThatWork() {
    PseudoTerminal terminal = connect(serve(), "--zcoder");
    terminal.awaitText("Ready");
    Exchange first = startTurn(terminal);
    terminal.send("later", CTRL_G);
    terminal.send("left", ENTER);
    assertThat(terminal.awaitText("↳ steer: left").text())
        .contains("↳ follow-up: later", "esc stop, send 2 queued")
        .doesNotContain("take back");
    terminal.awaitText("a steer holds nothing");
    terminal.press(ENTER);
    terminal.awaitText("cannot send a steer at once");
    terminal.press(PseudoTerminal.CTRL_Q);
    terminal.awaitText("cannot edit, move or re-time");
    terminal.press(ALT_UP);

    first.call(ToolUse.of("write_file", "path", "a.txt", "content", "new\n"));
    terminal.awaitText("▸ 1 Allow");
    assertThat(terminal.written()).contains("\033[32m  +new");
    terminal.press(ENTER);
    Exchange second = model.next();
    assertThat(second.shape()).endsWith("tool", "user:left");
    assertThat(terminal.awaitGone("↳ steer").lines())
        .contains("› left", "↳ follow-up: later · when the task is done");
    second.run("echo x > ran");
    terminal.awaitText("Allow? $ echo");
    terminal.press(ESCAPE);
    Exchange third = model.next();
    assertThat(third.shape()).endsWith("user:later");
    third.say("Done.");
    assertThat(terminal.awaitText("Ready").lines()).contains("Done.").doesNotContain("Stopped.");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void overAWebSocketATurnOutlivesTheClientAndIsJoinedAgain() {
    String target = "http://" + serve();
    PseudoTerminal left = connect(target);
    left.awaitText("Ready");
    Exchange first = startTurn(left);
    left.press(CTRL_D);
    assertThat(left.awaitRestored()).isZero();
    assertThat(left.written())
        .contains(
            "The turn goes on without you",
            "midturn --connect "
                + target
                + " --token-file "
                + Served.tokenFile(stage)
                + " --session ");

    PseudoTerminal joined = connect(target, "--continue");
    assertThat(joined.awaitText("Working").lines()).contains("› start", "Thinking it over");
    joined.send("again", ENTER);
    first.say(".");
    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:again");
    second.say("Done.");
    assertThat(joined.awaitText("Ready").lines()).containsSubsequence("› again", "Done.");
  }

  @Test
  void aDroppedSocketGoesUnnoticed() {
    try (CuttingProxy proxy = new CuttingProxy(new Served(stage).port)) {
      PseudoTerminal terminal = connect("ws://127.0.0.1:" + proxy.port());
      terminal.awaitText("Ready");
      Exchange first = startTurn(terminal);

      proxy.cutAll();
      terminal.send("left", ENTER);
      terminal.awaitText("↳ steer: left");
      first.say(" and on.");
      Exchange second = model.next();
      second.say("Done.");

      assertThat(second.shape()).containsExactly("user:start", "assistant", "user:left");
      assertThat(terminal.awaitText("Ready").text())
          .containsSubsequence("Thinking it over and on.", "› left", "Done.")
          .doesNotContain("lost");
    }
  }

  @Test
  void overAWebSocketSessionsOptionsAndAttachmentsWorkAndNothingIsKeptHere() {
    stage.write("notes.txt", "the contents");
    PseudoTerminal terminal = connect("ws://" + serve());
    terminal.awaitText("server's policy");
    terminal.send("read @notes.txt", ENTER);
    Exchange first = model.next();
    assertThat(first.request().allText()).contains("the contents");
    first.say("Read.");
    terminal.awaitText("Ready");

    terminal.send("/new", ENTER);
    terminal.send("/effort low", ENTER);
    terminal.awaitText("low effort");
    terminal.enter("/resume");
    terminal.awaitText("▸ read @notes.txt");
    terminal.press(ENTER);
    terminal.awaitGone("Resume");
    terminal.send("more", ENTER);

    assertThat(model.next().shape()).hasSize(3).endsWith("user:more");
    assertThat(stage.home().resolve("data/session-files")).doesNotExist();
  }

  @Test
  void overTheBridgeWhatCannotWorkSaysWhy() {
    stage.write("notes.txt", "the contents");
    PseudoTerminal terminal = connect(serve(), "--zcoder");
    terminal.awaitText("Ready");
    Map.of(
            "/model", "cannot change the model",
            "/approve all", "the server sets the approval policy",
            "/diff", "the files are on the server",
            "read @notes.txt", "carries only text")
        .forEach(
            (typed, reason) -> {
              terminal.enter(typed);
              assertThat(terminal.awaitText(reason).editor()).isEqualTo(typed);
              terminal.press(PseudoTerminal.CTRL_C);
              terminal.awaitEditor("");
            });

    assertThat(model.requests()).isEmpty();
  }

  @Test
  void againstAServerWithNoQueueEnterKeepsTheDraft() throws IOException {
    Served.writeToken(stage, "t".repeat(32), "rw-------");
    Map<String, String> answers =
        Map.of("/v1/hello", "{\"protocol\":1}", "/v1/turn", "{\"turn_id\":\"1_1\"}");
    List<String> posts = new CopyOnWriteArrayList<>();
    HttpServer old =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    old.createContext(
        "/",
        http -> {
          String path = http.getRequestURI().getPath();
          if (http.getRequestMethod().equals("POST")) {
            posts.add(path);
          }
          byte[] body = answers.getOrDefault(path, "{\"event\":\"none\"}").getBytes(UTF_8);
          http.sendResponseHeaders(200, body.length);
          http.getResponseBody().write(body);
          http.close();
        });
    old.start();
    try {
      PseudoTerminal terminal = connect("127.0.0.1:" + old.getAddress().getPort());
      terminal.awaitText("Ready");
      terminal.enter("/undo");
      terminal.awaitText("cannot undo");
      terminal.press(PseudoTerminal.CTRL_C);
      terminal.awaitEditor("");
      terminal.send("start", ENTER);
      Wait.until("the prompt to arrive", () -> !posts.isEmpty());
      terminal.type("draft");
      terminal.press(ENTER);

      PseudoTerminal.View refused = terminal.awaitText("takes no input while it works");
      assertThat(refused.editor()).isEqualTo("draft");
      assertThat(refused.text()).contains("esc stop").doesNotContain("steer", "follow-up");
      assertThat(posts).containsExactly("/v1/turn");
    } finally {
      old.stop(0);
    }
  }

  @Test
  void aBadOptionIsToldBeforeTheTerminalIsTakenOver() {
    PseudoTerminal terminal = connect("127.0.0.1:1");
    assertThat(terminal.child().awaitExit()).isEqualTo(2);
    terminal.awaitText("token");
    assertThat(terminal.written()).doesNotContain("\033");
  }

  @Test
  void aCommandThatGoesOnAtTheServerIsNotShownAsFailed() {
    PseudoTerminal terminal = connect(serve());
    terminal.awaitText("Ready");
    startTurn(terminal).run("sleep 600");
    terminal.awaitText("▸ 1 Allow");
    terminal.press(ENTER);
    terminal.awaitGone("Allow?");

    terminal.press(CTRL_D);

    assertThat(terminal.awaitText("To come back").text())
        .contains("… $ sleep 600  still running")
        .doesNotContain("✗");
  }
}
