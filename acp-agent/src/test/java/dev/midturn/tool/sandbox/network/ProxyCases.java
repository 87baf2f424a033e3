package dev.midturn.tool.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Tool;
import dev.midturn.tool.sandbox.SandboxFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Commands and the proxy, against one server on every address. {@link OwnNetworkTest} runs it. */
@EnabledIfSystemProperty(named = ProxyCases.PROPERTY, matches = "true")
class ProxyCases extends SandboxFixture {
  static final String PROPERTY = "midturn.test.ownNetwork";

  private final List<List<String>> requests = new CopyOnWriteArrayList<>();
  private Listener server;

  /** Answers with the request's body. To a CONNECT it plays both a proxy and the host behind it. */
  @BeforeEach
  void startServer() throws IOException {
    server =
        Listener.on(
            new InetSocketAddress(0),
            client -> {
              try {
                List<String> head = Request.readHead(client.in());
                requests.add(head);
                if (head.get(0).startsWith("CONNECT")) {
                  client.send("HTTP/1.1 200 OK\r\n\r\n");
                  head = Request.readHead(client.in());
                }
                int length =
                    head.stream()
                        .filter(it -> it.startsWith("Content-Length: "))
                        .mapToInt(it -> Integer.parseInt(it.substring(16)))
                        .sum();
                client.send(
                    "HTTP/1.1 200 OK\r\n\r\nhello"
                        + new String(client.in().readNBytes(length), ISO_8859_1)
                        + "\n");
              } catch (Refusal e) {
                throw new IOException(e);
              }
            });
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aHostAsksOnceAndAlwaysHoldsForTheWorkspace() throws Exception {
    consent = Tool.Consent.ALWAYS;

    assertThat(
            confined(
                "for i in 1 2 3 4; do "
                    + get("a.example")
                    + " & done; wait; "
                    + get("A.example")
                    + " -p -d ' again'"))
        .isEqualTo("hello\n".repeat(4) + "hello again\n" + OK);
    newSession();
    assertThat(confined(get("a.example") + " -d ' there'")).isEqualTo("hello there\n" + OK);
    assertThat(questions).containsExactly("Connect to a.example");

    SandboxPermissions.Entry entry = toolbox.sandboxPermissions().list().get(0);
    assertThat(entry.description()).isEqualTo("the host a.example (in this workspace)");
    entry.revocation().run();
    consent = Tool.Consent.REFUSED;
    assertThat(confined(get("a.example"))).doesNotContain("hello");
  }

  @Test
  void aDeniedHostFailsAtOnceByNameUntilTheNextTurn() throws Exception {
    for (String options : List.of("", " -p")) {
      assertThat(confined(get("a.example") + options))
          .contains("the user did not allow a.example")
          .doesNotContain(OK, HINT);
    }
    assertThat(questions).hasSize(1);
    assertThat(requests).isEmpty();

    equip();
    consent = Tool.Consent.ONCE;
    assertThat(confined(get("a.example"))).startsWith("hello");
  }

  @Test
  void withNobodyToAskTheListDecidesAndTheLackingHostIsNamed() throws Exception {
    env.put("MIDTURN_ALLOW_HOSTS", "*.b.example, nexus.corp, inside.example");
    consent = Tool.Consent.UNANSWERED;

    assertThat(confined(get("cdn.b.example") + " && " + get("nexus.corp")))
        .isEqualTo("hello\nhello\n" + OK);
    assertThat(confined(get("b.example") + "; " + get("inside.example")))
        .contains(
            ": b.example is not in allow-hosts", "private:inside.example is not in allow-hosts");
    assertThat(requests).hasSize(2);

    toolbox.sandboxPermissions().allowHost("private:inside.example");
    assertThat(confined(get("inside.example"))).startsWith("hello");
  }

  @Test
  void aPrivateAddressIsReachedOnlyIfTheQuestionSaidSo() throws Exception {
    consent = Tool.Consent.ONCE;

    assertThat(
            confined(get("nexus.corp") + " && " + get("10.0.0.7") + " && " + get("inside.example")))
        .endsWith(OK);
    assertThat(questions)
        .containsExactly(
            "Connect to nexus.corp, which is on a private network",
            "Connect to 10.0.0.7, which is on a private network",
            "Connect to inside.example",
            "Connect to inside.example, which is on a private network");
  }

  @Test
  void nothingLeadsToLoopbackOrALinkLocalAddress() throws Exception {
    consent = Tool.Consent.ALWAYS;
    StringBuilder attempts = new StringBuilder();
    for (String host :
        List.of(
            "loopback.example",
            "link.example",
            "localhost",
            "127.0.0.1",
            "0.0.0.0",
            "2130706433",
            "[::1]",
            "[::ffff:127.0.0.1]",
            "169.254.1.7")) {
      attempts.append(raw("CONNECT " + host + ":" + server.port() + " HTTP/1.1\\r\\n\\r\\n"));
    }

    assertThat(
            confined(attempts.toString())
                .lines()
                .filter(line -> line.matches("HTTP/1.1 403 .* is a loopback or link-local.*")))
        .hasSize(9);
    assertThat(
            confined(
                get("a.example")
                    + " --noproxy '*' --resolve a.example:"
                    + server.port()
                    + ":198.51.100.7"))
        .doesNotContain(OK);
    assertThat(requests).isEmpty();
  }

  @Test
  void theUsersOwnProxyIsUsedAndItsPasswordStaysOutside() throws Exception {
    String own = "http://me:hunter2@127.0.0.1:" + server.port();
    env.putAll(
        Map.of("HTTP_PROXY", own, "HTTPS_PROXY", own, "MIDTURN_ALLOW_HOSTS", "unknown.example"));

    assertThat(
            confined(
                "curl -s http://unknown.example/x -d ' 1'; curl -sp http://unknown.example:8/; env"))
        .startsWith("hello 1\nhello\n")
        .doesNotContain("hunter2");
    assertThat(requests)
        .map(head -> head.get(0))
        .containsExactly(
            "POST http://unknown.example:80/x HTTP/1.1", "CONNECT unknown.example:8 HTTP/1.1");
    assertThat(requests)
        .allMatch(head -> head.contains("Proxy-Authorization: Basic bWU6aHVudGVyMg=="));
  }

  @Test
  void aJvmFindsTheProxy() throws Exception {
    consent = Tool.Consent.ONCE;
    env.put("JAVA_HOME", System.getProperty("java.home"));
    write(
        "Get.java",
        "class Get { public static void main(String[] a) throws Exception { new java.net.URL(a[0]).openStream().transferTo(System.out); } }");

    assertThat(
            confined(
                "$JAVA_HOME/bin/java -XX:TieredStopAtLevel=1 Get.java http://a.example:"
                    + server.port()))
        .endsWith("hello\n" + OK);
  }

  @Test
  void aJobsQuestionGoesThroughALaterCall() throws Exception {
    consent = Tool.Consent.ONCE;
    startJob(1, "echo up; until test -e go; do sleep 0.02; done; " + get("a.example"));
    write("go", "");

    assertThat(run("job", "id", 1, "action", "wait")).contains("hello");
    assertThat(questions).hasSize(1);
  }

  @Test
  void badAndEndlessRequestsAreRefusedAndHarmNothing() throws Exception {
    env.put("MIDTURN_ALLOW_HOSTS", "a.example");

    assertThat(
            confined(
                    raw("\\x16\\x03\\x01\\r\\n\\r\\n")
                        + raw("GET / HTTP/1.1\\r\\n\\r\\n")
                        + raw("CONNECT a.example:99999 HTTP/1.1\\r\\n\\r\\n")
                        + raw("CONNECT a\\033b:1 HTTP/1.1\\r\\n\\r\\n")
                        + raw("GET http://a.example/ HTTP/1.1\\r\\nno colon\\r\\n\\r\\n")
                        + raw("GET http://a.example/ HTTP/1.1\\r\\nContent-Length: -1\\r\\n\\r\\n")
                        + "exec 3<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; yes x >&3 2>/dev/null & head -1 <&3; wait")
                .replaceAll("(?m)^HTTP/1.1 (\\d+) .*\\R", "$1 "))
        .startsWith("400 400 400 400 400 400 431 ");
    confined("for i in {1..400}; do exec {fd}<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; done");
    assertThat(
            confined(
                "for i in {1..30}; do "
                    + get("x$i.example")
                    + "; done 2>/dev/null; "
                    + get("a.example")))
        .startsWith("hello");
    assertThat(questions).hasSize(10);
  }

  @Test
  void aClientThatSaysNothingIsCutOff() throws Exception {
    HostGate closed = new HostGate((host, onPrivateNetwork) -> {}, host -> new InetAddress[0]);
    HttpProxy proxy = new HttpProxy(closed, url -> null, reason -> {}, Duration.ofMillis(50));
    try (Listener listener = Listener.on(Loopback.ipv4(0), proxy);
        Socket silent = new Socket(InetAddress.getLoopbackAddress(), listener.port())) {
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  private String get(String host) {
    return "curl -fsS http://" + host + ":" + server.port() + "/";
  }

  /** A command that sends {@code text} to the proxy, and prints the status line. */
  private static String raw(String text) {
    return "exec 3<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; printf '" + text + "' >&3; head -1 <&3; ";
  }
}
