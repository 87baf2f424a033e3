package dev.midturn.conformance.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Calls {@code /v2/sessions} with blocking connections. The JDK's newer client would take a third
 * of two cores from the server that it is measuring.
 */
record V2Client(String url, String token) {
  static {
    // By default only five are kept, and the others would be opened again for each steer.
    System.setProperty("http.maxConnections", "64");
  }

  Node get(String path) {
    return Uncheck.get(() -> reply(connect(path)));
  }

  @CanIgnoreReturnValue
  Node post(String path, Node body) {
    return Uncheck.get(
        () -> {
          HttpURLConnection http = connect(path);
          http.setDoOutput(true);
          http.setRequestProperty("Content-Type", "application/json");
          http.getOutputStream().write(body.toString().getBytes(UTF_8));
          return reply(http);
        });
  }

  /**
   * Subscribes to a stream. The future completes once {@code count} lines have held {@code text}.
   */
  Future<?> awaitEvents(String path, String text, int count) {
    BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(Uncheck.get(() -> connect(path).getInputStream()), UTF_8));
    Stream<String> wanted = lines.lines().filter(line -> line.contains(text)).limit(count);
    return Wait.inBackground("subscriber", () -> assertThat(wanted.count()).isEqualTo(count));
  }

  private HttpURLConnection connect(String path) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection)
            URI.create(url + "/v2/sessions" + path).toURL().openConnection(Proxy.NO_PROXY);
    http.setRequestProperty("Authorization", "Bearer " + token);
    http.setReadTimeout((int) Wait.TIMEOUT.toMillis());
    return http;
  }

  private static Node reply(HttpURLConnection http) throws IOException {
    try (InputStream body = http.getInputStream()) {
      assertThat(http.getResponseCode()).isBetween(200, 202);
      return Node.parse(new String(body.readAllBytes(), UTF_8));
    }
  }
}
