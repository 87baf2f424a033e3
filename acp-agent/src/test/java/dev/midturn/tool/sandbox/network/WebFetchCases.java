package dev.midturn.tool.sandbox.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.sandbox.SandboxFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** {@code web_fetch}, against one server on every address. {@link OwnNetworkTest} runs it. */
@EnabledIfSystemProperty(named = ProxyCases.PROPERTY, matches = "true")
class WebFetchCases extends SandboxFixture {
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private Listener server;

  @BeforeEach
  void startServer() throws IOException {
    consent = Tool.Consent.ONCE;
    server = Listener.on(new InetSocketAddress(0), this::serve);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void eachHostOfARedirectAsksAndCommandsShareTheAnswer() throws Exception {
    assertThat(fetch(url("a.example", "to?" + url("b.example", "page"))))
        .startsWith(url("b.example", "page"))
        .endsWith("# Hello");
    assertThat(confined("curl -fsS " + url("b.example", "page"))).contains("<h1>Hello");
    assertThat(questions).containsExactly("Connect to a.example", "Connect to b.example");
  }

  @Test
  void aRedirectReachesNoHostThatIsDeniedOrForbidden() {
    env.put("MIDTURN_ALLOW_HOSTS", "a.example, inside.example, loopback.example, link.example");
    consent = Tool.Consent.REFUSED;

    for (String host :
        List.of("b.example", "inside.example", "loopback.example", "link.example", "127.0.0.1")) {
      assertThatThrownBy(() -> fetch(url("a.example", "to?" + url(host, "page"))))
          .hasMessageContaining(host);
    }
    assertThatThrownBy(() -> fetch(url("a.example", "to?file:///page")))
        .hasMessageContaining("no http or https address");
    assertThatThrownBy(() -> fetch(url("*.example", "page"))).hasMessageContaining("no host name");
    assertThat(requests).hasSize(6).allMatch(line -> line.startsWith("GET /to?"));
    assertThat(questions).hasSize(2);
  }

  @Test
  void nothingIsSentBeforeASteerCanNoLongerHoldIt() throws Exception {
    Tool.Action action = prepare("web_fetch", "url", url("a.example", "page"));
    action.work().setUp(context);

    assertThat(questions).hasSize(1);
    assertThat(requests).isEmpty();
    assertThat(action.hasSideEffect(Tool.Effect.READ)).isTrue();
    assertThat(ApprovalPolicy.NONE.allows(Tool.Effect.READ, action)).isFalse();
  }

  @Test
  void aHostThatThePolicyAllLetThroughAsksUnderAnother() throws Exception {
    policy = ApprovalPolicy.ALL;
    fetch(url("a.example", "page"));
    toolbox.usePolicy(ApprovalPolicy.AUTO);

    assertThat(toolbox.sandboxPermissions().list()).isEmpty();
  }

  @Test
  void aLargePageComesInPartsOfOneDownloadAndSaysWhatIsCut() throws Exception {
    String url = url("a.example", "large");

    assertThat(fetch(url)).contains("first 5242880 bytes", "use the offset 30000");
    assertThat(run("web_fetch", "url", url, "offset", 5_242_877)).contains("\n\n789\n[Only its");
    assertThatThrownBy(() -> run("web_fetch", "url", url, "offset", 5_242_880))
        .hasMessageContaining("has only 5242880");
    assertThat(requests).hasSize(1);
  }

  @Test
  void errorsAndLoopsAreNamed() throws Exception {
    Tool.Output missing = prepare("web_fetch", "url", url("a.example", "missing")).run(context);

    assertThat(missing.failed()).isTrue();
    assertThat(missing.text()).contains("status 404", "Not here");
    assertThatThrownBy(() -> fetch(url("a.example", "loop"))).hasMessageContaining("than 10 times");
    assertThatThrownBy(() -> fetch("a.example")).hasMessageContaining("https://");
  }

  @Test
  void theUsersProxyIsUsed() throws Exception {
    env.put("HTTP_PROXY", "http://127.0.0.1:" + server.port());

    assertThat(fetch("http://elsewhere.example/page")).endsWith("# Hello");
    assertThat(requests).containsExactly("GET http://elsewhere.example/page HTTP/1.1");
    assertThat(questions).containsExactly("Connect to elsewhere.example");
  }

  @Test
  void aCancelEndsTheWait() throws Exception {
    Future<Tool.Output> running = start(prepare("web_fetch", "url", url("a.example", "slow")));
    requests.take();
    abort.raise();

    assertThatThrownBy(running::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
  }

  /** Only the gate's resolver knows this name, so a second lookup would fail. */
  @Test
  void itConnectsToTheCheckedAddressAndKeepsWhatCameInTime() throws Exception {
    HostGate gate =
        new HostGate((host, isPrivate) -> {}, host -> InetAddress.getAllByName("198.51.100.7"));

    Downloader.Download download =
        new Downloader(gate, url -> null, abort)
            .get(
                HttpUrl.get(url("unlisted.example", "slow")),
                new Downloader.Limits(100, Duration.ofSeconds(4)));

    assertThat(download.end()).isEqualTo(Downloader.End.TOO_SLOW);
    assertThat(download.body().utf8()).isEqualTo("the start");
  }

  private void serve(Connection client) throws IOException {
    String line;
    try {
      line = Request.readHead(client.in()).get(0);
    } catch (Refusal e) {
      throw new IOException(e);
    }
    requests.add(line);
    String target = line.split(" ", -1)[1].replaceFirst("^http://[^/]*", "");
    client.send(
        switch (target) {
          case "/page" -> "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>Hello</h1>";
          case "/large" -> "HTTP/1.1 200 OK\r\n\r\n" + "0123456789".repeat(600_000);
          case "/slow" -> "HTTP/1.1 200 OK\r\n\r\nthe start";
          case "/missing" -> "HTTP/1.1 404 Not Found\r\n\r\nNot here";
          default ->
              "HTTP/1.1 302 Found\r\nLocation: " + target.replaceFirst("^/to\\?", "") + "\r\n\r\n";
        });
    if (target.equals("/slow")) {
      var unused = client.in().read(); // This returns when the client gives up.
    }
  }

  @CanIgnoreReturnValue
  private String fetch(String url) throws ToolException {
    Tool.Action action = prepare("web_fetch", "url", url);
    action.work().setUp(context);
    return action.run(context).text();
  }

  private String url(String host, String path) {
    return "http://" + host + ":" + server.port() + "/" + path;
  }
}
