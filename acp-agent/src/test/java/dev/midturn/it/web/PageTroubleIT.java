package dev.midturn.it.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.support.Wait;
import dev.midturn.front.terminal.screen.Screen;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What the page does when something is missing, refused or cut off. */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class PageTroubleIT extends InBrowser {
  private static final int MESSAGES = 16;

  private static final String RECORD_NOTIFICATION =
      """
      () => {
        const show = ServiceWorkerRegistration.prototype.showNotification;
        ServiceWorkerRegistration.prototype.showNotification = async function (title, options) {
          await show.call(this, title, options);
          window.notified = options.body;
        };
      }
      """;

  @Test
  void aBrowserIsToldHowToPairAndHowToSetUpAModel() {
    WebServer server =
        WebServer.of(stage.spawn(Midturn.command("web", "--no-open", "--port", "0")));
    Tab tab = open(Screen.PHONE, "http://127.0.0.1:" + server.port());
    tab.shows("Pair this browser");
    tab.audit("unpaired");
    tab.page().navigate(server.link());
    tab.shows("No model is set up");
    tab.audit("no-model");
    configure("model = demo\n");
    tab.shows("No sessions yet");

    open(Screen.DESKTOP, server.link()).shows("This link has been used or has expired");
    assertThat(midturn("web", "devices", "--revoke", "all").output()).contains("Chrome on Linux");
    tab.shows("This browser is no longer paired");
  }

  @Test
  void anEditorsSessionIsJoinedAndTakenOverWhenTheEditorGoes() {
    AcpClient editor = agent();
    editor.holdQuestions();
    AcpSession session = editor.newSession();
    session.prompt("Tidy the imports");
    Exchange first = model.next().stream("I will check first.");
    Tab tab = open(Screen.PHONE, WebServer.start(stage).link());
    tab.page().context().grantPermissions(List.of("notifications"));
    tab.page().evaluate(RECORD_NOTIFICATION);
    tab.shows("Working");
    first.run("echo ran >> ran");
    editor.newSession();
    assertThat(tab.page().waitForFunction("() => window.notified").jsonValue())
        .isEqualTo("Tidy the imports");
    Locator entries = tab.page().getByRole(AriaRole.LINK);
    assertThat(entries).containsText(new String[] {"Tidy the imports", "New session"});
    tab.shows("Waiting for you");
    tab.audit("list");
    tab.page().getByRole(AriaRole.SEARCHBOX).fill("tidy work");
    assertThat(entries).hasCount(1);
    entries.click();

    tab.shows("I will check first.");
    tab.button("Allow").click();
    Exchange second = model.next().stream("It ran.");
    tab.shows("It ran.");
    tab.send("Sort them too", "Steer");
    tab.shows("Stored");
    second.say("");
    assertThat(model.next().request().last().text()).isEqualTo("Sort them too");
    assertThat(tab.transcript()).containsText("Sort them tooDelivered");
    session.awaitUpdate("user_message_chunk", "Sort them too");

    editor.process().kill();
    tab.shows("Your next prompt takes the session over");
    tab.audit("owner-gone");
    tab.send("Go on", "Send");
    Exchange fourth = model.next();
    assertThat(fourth.request().delivered("Sort them too", "Go on"))
        .containsExactly("Sort them too", "Go on");
    fourth.say("Gone on.");
    tab.shows("Gone on.");
    assertThat(stage.read("ran")).isEqualTo("ran\n");

    tab.send("/undo", "Send");
    assertThat(tab.transcript()).not().containsText("Gone on.");
    assertThat(tab.transcript())
        .containsText(Pattern.compile("It ran.*Went back.*Go on", Pattern.DOTALL));
  }

  @Test
  void noMessageIsLostOrDoubledByCutsAndReloads() {
    WebServer server = WebServer.start(stage);
    try (CuttingProxy tunnel = new CuttingProxy(server.port())) {
      Tab tab = open(Screen.DESKTOP, WebServer.link(tunnel.port(), server.code()));
      tab.startSession();
      tab.send("start", "Send");
      Exchange first = model.next();
      List<String> sent = new CopyOnWriteArrayList<>();
      Random random = new Random(Long.getLong("midturn.seed", 1));
      // Each message allows two cuts, so that the page always gets through in the end.
      tunnel.cutBy(
          it ->
              it.request().startsWith("GET /acp")
                      && tunnel.cuts.size() < 2 * sent.size()
                      && random.nextInt(6) == 0
                  ? OptionalInt.of(random.nextInt(it.length() + 1))
                  : OptionalInt.empty());

      for (int i = 0; i < MESSAGES; i++) {
        first.stream("w" + i + " ");
        sendAndDisturb(tab, tunnel, sent, i % 3 == 0 ? "Alt+Enter" : "Enter");
      }
      assertThat(tab.region("Queue").getByRole(AriaRole.LISTITEM)).hasCount(MESSAGES);
      model.agree();
      first.say("");
      for (int i = 0; i < MESSAGES / 4; i++) {
        assertThat(tab.transcript().locator(".user:not(.unsent)")).hasCount(1 + sent.size());
        assertThat(tab.button("Send")).isVisible();
        sendAndDisturb(tab, tunnel, sent, "Enter");
      }

      assertThat(tab.transcript())
          .containsText(Pattern.compile(sent.get(sent.size() - 1) + "Deliveredmidturn: ok\\s*$"));
      assertThat(model.lastRequest().delivered(sent.toArray(String[]::new)))
          .containsExactlyInAnyOrderElementsOf(sent);
      assertThat(tab.transcript().locator(".user .plain").allTextContents())
          .hasSize(1 + sent.size())
          .containsAll(sent);
      assertThat(tab.transcript().locator(".agent").first())
          .hasText(
              "midturn: "
                  + String.join(" ", IntStream.range(0, MESSAGES).mapToObj(i -> "w" + i).toList()));
      assertThat(tab.composer()).isEmpty();
      assertThat(tunnel.cuts.all()).isNotEmpty();
    }
  }

  private static void sendAndDisturb(Tab tab, CuttingProxy tunnel, List<String> sent, String key) {
    sent.add("message " + sent.size() + ".");
    tab.composer().fill(sent.get(sent.size() - 1));
    tab.composer().press(key);
    if (sent.size() % 5 == 0) {
      tab.page().reload();
    } else if (sent.size() % 2 == 0) {
      tunnel.cutAll();
    }
  }

  @Test
  void aMessageWhoseReceiptIsLostIsDeliveredOnceAndALateOrRefusedOneComesBack() {
    WebServer server = WebServer.start(stage, "--max-pending", "1");
    try (CuttingProxy tunnel = new CuttingProxy(server.port())) {
      Tab tab = open(Screen.PHONE, WebServer.link(tunnel.port(), server.code()));
      tab.startSession();
      tab.send("start", "Send");
      Exchange first = model.next();
      tab.button("Steer").waitFor();
      tunnel.cutBy(
          it ->
              it.isReply() && it.request().startsWith("GET /acp")
                  ? OptionalInt.of(0)
                  : OptionalInt.empty());
      tab.send("stored without a receipt", "Steer");
      tab.shows("Unsent");
      tunnel.cutBy(it -> OptionalInt.empty());
      tab.shows("Stored");

      tab.send("one too many", "Steer");
      tab.shows("Not sent: The queue is at its limit");
      assertThat(tab.composer()).hasValue("one too many");
      first.say("first answer");
      Exchange second = model.next();
      assertThat(second.shape()).containsOnlyOnce("user:stored without a receipt");

      tunnel.cutBy(it -> OptionalInt.of(0));
      tunnel.cutAll();
      tab.shows("Offline.");
      tab.send("too late", "Steer");
      tab.shows("Unsent");
      tab.audit("offline");
      second.say("second answer");
      Wait.until("the turn's end", () -> midturn("sessions").output().startsWith("idle"));
      tunnel.cutBy(it -> OptionalInt.empty());
      tab.shows("The turn ended before your message arrived");
      assertThat(tab.composer()).hasValue("too late");
      assertThat(tab.transcript()).containsText("second answer");
      tab.audit("handed-back");
      assertThat(model.requests()).hasSize(2);
    }
  }

  @Test
  void afterARestartWhatWasQueuedIsParkedAndWhatWasUnsentGoesOutFromAnySession() {
    WebServer server = WebServer.start(stage);
    Tab tab = open(Screen.DESKTOP, server.link());
    tab.startSession();
    String idle = tab.page().url();
    tab.startSession();
    String busy = tab.page().url();
    String list = busy.substring(0, busy.indexOf('#') + 1);
    tab.send("start", "Send");
    assertThat(model.next().shape()).containsExactly("user:start");
    tab.send("later", "Follow up");
    tab.shows("Stored");

    server.process().kill();
    tab.shows("Offline.");
    tab.send("too late", "Steer");
    tab.page().navigate(idle);
    tab.shows("Opening the session");
    tab.send("written offline", "Send");
    tab.page().navigate(list);
    WebServer.start(stage, "--port", Integer.toString(server.port()));

    assertThat(model.next().shape()).containsExactly("user:written offline");
    tab.shows("The server has restarted");
    tab.page().getByText("Message not sent").click();
    tab.shows("parked until you resume");
    assertThat(tab.composer()).hasValue("too late");
    tab.audit("restarted");
    tab.button("Settings: openai/scripted").click();
    tab.page().getByLabel("Approval").selectOption("none");
    tab.page().keyboard().press("Escape");
    tab.send("/status", "Send");
    assertThat(tab.transcript()).containsText("none");
    tab.page().navigate(busy + "0");
    tab.shows("This session cannot be opened");
  }
}
