package dev.midturn.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.network.RawSocket;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** Who gets what from the page's server. */
class WebAccessIT extends BlackBox {
  private static final OkHttpClient HTTP = new OkHttpClient();

  private record Answer(int status, Headers headers, String body) {}

  private int port;

  @Test
  void withoutATokenOrFromElsewhereThereIsNothingToGet() {
    WebServer server = WebServer.start(stage, "--url", "https://Tunnel.example:443/");
    port = server.port();
    server.process().out().await("the QR code", line -> line.text().contains("▀"));
    assertThat(server.process().output()).contains("https://tunnel.example/#pair=");
    assertThat(pair(server.code(), "Origin", "https://other.example").status()).isEqualTo(403);
    String token = tokenFor(server.code());
    assertThat(pair(server.code()).status()).isEqualTo(410);

    assertThat(get("/").headers().get("Content-Security-Policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(get("/").headers().get("Set-Cookie")).isNull();
    for (String path :
        List.of("/web/hello", "/acp", "/page/%2e%2e%2fSite.class", "/lib/other.js", "/v1/hello")) {
      assertThat(get(path).status()).as(path).isEqualTo(401);
      assertThat(get(path, "Authorization", "Bearer " + token + "x").status())
          .as(path)
          .isEqualTo(401);
    }
    for (String path : List.of("/", "/web/hello", "/acp")) {
      for (String host : List.of("other.example", "127.0.0.1.other.example:" + port)) {
        assertThat(get(path, "Authorization", "Bearer " + token, "Host", host).status())
            .isEqualTo(403);
      }
      for (String origin :
          List.of(
              "null",
              "https://other.example",
              "http://127.0.0.1:" + (port + 1),
              "http://tunnel.example")) {
        assertThat(get(path, "Authorization", "Bearer " + token, "Origin", origin).status())
            .isEqualTo(403);
      }
    }
    for (String host : List.of("tunnel.example", "localhost:" + port)) {
      assertThat(
              get(
                      "/web/hello",
                      "Authorization",
                      "Bearer " + token,
                      "Host",
                      host,
                      "Origin",
                      "https://tunnel.example")
                  .status())
          .isEqualTo(200);
    }

    for (int i = 1; i < 10; i++) {
      assertThat(pair("guess" + i).status()).isEqualTo(410);
    }
    assertThat(pair(WebServer.codeFrom(midturn("web", "pair"))).status()).isEqualTo(429);
    assertThat(get("/web/hello", "Authorization", "Bearer " + token).status()).isEqualTo(200);
  }

  @Test
  void serveHasThePageAndARevokedDeviceLosesItsSocket() {
    assertThat(midturn("web", "pair").errors()).contains("No page is being served");
    port = new Served(stage).port;
    String token = tokenFor(WebServer.codeFrom(midturn("web", "pair")));
    assertThat(get("/lib/preact.js").status()).isEqualTo(200);
    assertThat(get("/v1/hello", "Authorization", "Bearer " + token).status()).isEqualTo(401);

    String listed = midturn("web", "devices").output();
    assertThat(listed).contains("A test", stage.workspace().toString()).doesNotContain("\u001b");
    try (RawSocket socket = RawSocket.upgrading(port, "Bearer " + token)) {
      assertThat(socket.readThrough("\r\n\r\n")).startsWith("HTTP/1.1 101");
      assertThat(midturn("web", "devices", "--revoke", listed.substring(0, 8)).awaitEnd()).isZero();
      assertThat(socket.readThrough("never sent")).isNull();
    }
    assertThat(get("/web/hello", "Authorization", "Bearer " + token).status()).isEqualTo(401);
  }

  @Test
  void theBrowserIsOpenedWithNoCodeOnACommandLine() throws IOException {
    Path programs = stage.folder("programs");
    for (String name : List.of("xdg-open", "open")) {
      Files.writeString(programs.resolve(name), "#!/bin/sh\necho \"$@\" > new; mv new opened\n")
          .toFile()
          .setExecutable(true);
    }
    stage.environment().put("DISPLAY", ":0");
    stage.environment().merge("PATH", programs.toString(), (old, added) -> added + ":" + old);
    WebServer server = WebServer.of(stage.spawn(Midturn.command("web", "--port", "0")));
    port = server.port();
    Wait.until("the browser", () -> !stage.read("opened").isEmpty());

    String page = Files.readString(Path.of(stage.read("opened").strip()));
    assertThat(pair(page.replaceAll(".*#pair=([\\w-]+).*", "$1")).status()).isEqualTo(200);
    assertThat(pair(server.code()).status()).isEqualTo(200);
  }

  private String tokenFor(String code) {
    return Node.parse(pair(code).body()).get("token").text();
  }

  private Answer pair(String code, String... headers) {
    String body = Node.object("code", code, "name", "A test\u001b[2J").toString();
    return send(request("/web/pair", headers).post(RequestBody.create(body, null)));
  }

  private Answer get(String path, String... headers) {
    return send(request(path, headers));
  }

  private Request.Builder request(String path, String... headers) {
    return new Request.Builder()
        .url("http://127.0.0.1:" + port + path)
        .headers(Headers.of(headers));
  }

  private static Answer send(Request.Builder request) {
    return Uncheck.get(
        () -> {
          try (Response response = HTTP.newCall(request.build()).execute()) {
            return new Answer(response.code(), response.headers(), response.body().string());
          }
        });
  }
}
