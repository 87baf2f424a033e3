package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.RawSocket;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The token, TLS, the workspace and the bounds. */
class SafetyIT extends BlackBox {
  private static final String TOKEN = "0123456789abcdef0123456789abcdef";

  @Test
  void theTokenIsCreatedPrivateAndCheckedBeforeRoutesBodiesAndUpgrades() throws IOException {
    Served server = new Served(stage);
    assertThat(server.process.output()).contains("http://127.0.0.1:");
    assertThat(Files.getPosixFilePermissions(Served.tokenFile(stage)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    server.get("/v1/hello").expect(200);
    for (String authorization :
        List.of(
            "",
            "Bearer",
            server.token(),
            "Bearer " + server.token() + "0",
            "Bearer " + server.token().toUpperCase(Locale.ROOT))) {
      for (String route :
          List.of("GET /v1/hello", "POST /v1/turn", "POST /v2/sessions", "GET /nothing")) {
        // The body never comes, so an answer shows that it was not waited for.
        assertThat(reply(server, route, authorization, 1_000))
            .startsWith("HTTP/1.1 401")
            .contains("unauthorized");
      }
      try (RawSocket socket = RawSocket.upgrading(server.port, authorization)) {
        assertThat(socket.readToEnd()).startsWith("HTTP/1.1 401");
      }
    }
    assertThat(reply(server, "POST /v1/turn", "Bearer " + server.token(), (1 << 20) + 1))
        .startsWith("HTTP/1.1 413");

    String real = server.token();
    Served.writeToken(stage, TOKEN, "rw-------");
    for (String scheme : List.of("", "ws://")) {
      assertThat(handshakeError(Served.connecting(scheme, server.port)))
          .contains("refused the token");
    }
    assertThat(stage.transcript()).doesNotContain(real, TOKEN);
  }

  @ParameterizedTest
  @CsvSource({"rw-r-----, 32, chmod 600", "rw-------, 31, at least 32"})
  void aWeakTokenIsRefusedAtBothEnds(String permissions, int length, String advice) {
    Served.writeToken(stage, TOKEN.substring(0, length), permissions);
    assertRefusal(Served.spawn(stage), advice);
    assertRefusal(Served.connecting("", 1).launch(stage), advice);
  }

  @Test
  void aClientCannotSetTheServersOptions() {
    assertRefusal(Served.connecting("", 1, "--approve", "none").launch(stage), "midturn serve");
  }

  @Test
  void beyondLoopbackPlaintextIsRefused() {
    assertRefusal(Served.spawn(stage, "--host", "0.0.0.0"), "--allow-plaintext");
    assertThat(Served.tokenFile(stage)).doesNotExist();
  }

  @Test
  void tlsServesBothTransportsToAClientThatTrustsItsCertificate() throws Exception {
    Path folder = stage.folder("tls");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String options =
        "-genkeypair -keyalg EC -alias a -dname CN=test -ext san=ip:127.0.0.1 -keystore store -storepass secret";
    assertThat(stage.spawn(folder, List.of("sh", "-c", "\"$0\" " + options, keytool)).awaitEnd())
        .isZero();
    KeyStore store = KeyStore.getInstance(folder.resolve("store").toFile(), "secret".toCharArray());
    String certificate = pem(folder, "CERTIFICATE", store.getCertificate("a").getEncoded());
    assertRefusal(
        Served.spawn(
            stage,
            "--tls-cert",
            certificate,
            "--tls-key",
            pem(
                folder,
                "PRIVATE KEY",
                KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded())),
        "is not the key");
    Served server =
        new Served(
            stage,
            "--tls-cert",
            certificate,
            "--tls-key",
            pem(folder, "PRIVATE KEY", store.getKey("a", "secret".toCharArray()).getEncoded()));

    model.agree();
    for (String scheme : List.of("https://", "wss://")) {
      assertThat(
              stage
                  .connect(Served.connecting(scheme, server.port, "--ca-cert", certificate))
                  .initialize()
                  .newSession()
                  .ask("start"))
          .isEqualTo("ok");
    }
    assertThat(handshakeError(Served.connecting("wss://", server.port))).contains("--ca-cert");
    stage.environment().put("SSL_CERT_FILE", certificate);
    assertThat(server.editor("wss://").newSession().ask("start")).isEqualTo("ok");
  }

  @Test
  void theServersWorkspaceRulesAndCommandsDoNotGetTheToken() {
    AcpClient local = agent();
    String foreign = local.newSession("cwd", stage.folder("other")).id();
    Served.writeToken(stage, "\uFEFF" + TOKEN + "\r\n", "rw-------");
    stage.environment().put("FOR_CURL", "Bearer " + TOKEN);
    Served server = new Served(stage, "--approve", "all");
    Served.writeToken(stage, TOKEN, "rw-------");

    server.get("/v1/session?id=" + foreign + "&after=0").expect(404);
    server.post("/v1/session/select", "id", foreign).expect(404);
    server.post("/v1/turn", "session_id", foreign, "prompt", "x").expect(404);
    server.post("/v1/input/list", "session_id", foreign).expect(404);
    server.get("/v2/sessions/" + foreign + "/events").expect(404);
    server.send("DELETE", "/v2/sessions/" + foreign, "").expect(404);
    server.post("/v2/sessions", "resume", Node.object("sessionId", foreign)).expect(404);
    assertThat(server.get("/v2/sessions").expect(200).get("total").number()).isZero();

    Node files = Node.object("fs", Node.object("readTextFile", true));
    AcpClient client =
        stage
            .connect(Served.connecting("ws://", server.port))
            .initialize("clientCapabilities", files);
    assertThat(
            client.request("session/load", client.place().with("sessionId", foreign)).errorCode())
        .isEqualTo(-32002);
    Node mcp =
        Node.object(
            "name",
            "m",
            "command",
            "touch",
            "args",
            List.of(stage.workspace().resolve("started")),
            "env",
            List.of());
    stage.write("a.txt", "on the server");
    client.newSession("cwd", stage.folder("other"), "mcpServers", List.of(mcp)).prompt("start");
    model
        .next()
        .call(
            ToolUse.of("run_command", "command", "pwd; env"),
            ToolUse.of("read_file", "path", "a.txt"));
    assertThat(model.next().request().allText())
        .contains(stage.workspace() + "\n", "MIDTURN_HOME=", "on the server")
        .doesNotContain(TOKEN);
    assertThat(stage.workspace().resolve("started")).doesNotExist();
  }

  @Test
  void aTokenFileInsideTheWorkspaceIsClosedToTheFileTools() {
    Served.writeToken(stage, TOKEN, "rw-------");
    Served server = new Served(stage, "--workspace", stage.folder("secrets").toString());
    server.post("/v2/sessions", "prompt", "start").expect(201);
    model
        .next()
        .call(
            ToolUse.of("read_file", "path", "token"), ToolUse.of("search", "pattern", "[a-f]{6}"));
    assertThat(model.next().request().allText())
        .contains("belongs to midturn", "midturn's own: token")
        .doesNotContain(TOKEN);
  }

  private String handshakeError(Launcher launcher) {
    return stage
        .connect(launcher)
        .request("initialize", Node.object("protocolVersion", 1))
        .error()
        .get("message")
        .text();
  }

  private static String reply(
      Served server, String route, String authorization, int promisedBytes) {
    try (RawSocket socket =
        new RawSocket(
            server.port,
            List.of(
                route + " HTTP/1.1",
                "Authorization: " + authorization,
                "Content-Length: " + promisedBytes),
            "")) {
      return socket.readThrough("}");
    }
  }

  private static void assertRefusal(Child process, String advice) {
    assertThat(process.awaitEnd()).isEqualTo(2);
    assertThat(process.errors()).contains(advice).hasLineCount(1);
  }

  private static String pem(Path folder, String label, byte[] der) throws IOException {
    return Files.writeString(
            folder.resolve(label),
            "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der)))
        .toString();
  }
}
