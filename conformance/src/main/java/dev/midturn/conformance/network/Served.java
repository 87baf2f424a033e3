package dev.midturn.conformance.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;

/** A running {@code midturn serve} on a free loopback port. */
public final class Served {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public record Answer(int status, Node json) {
    @CanIgnoreReturnValue
    public Node expect(int expected) {
      assertThat(status).as("the status of %s", json).isEqualTo(expected);
      return json;
    }
  }

  public final Child process;
  public final int port;
  private final Stage stage;

  public Served(Stage stage, String... options) {
    this.stage = stage;
    this.process = spawn(stage, options);
    String address = process.out().await("the server's address", line -> true).text();
    this.port = Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
  }

  public static Child spawn(Stage stage, String... options) {
    List<String> command =
        new ArrayList<>(
            Midturn.onModel(stage, "serve", "--token-file", tokenFile(stage).toString()));
    if (!List.of(options).contains("--port")) {
      command.addAll(List.of("--port", "0"));
    }
    command.addAll(List.of(options));
    return stage.spawn(command);
  }

  public static Path tokenFile(Stage stage) {
    return stage.folder("secrets").resolve("token");
  }

  public static void writeToken(Stage stage, String text, String permissions) {
    Uncheck.run(
        () ->
            Files.setPosixFilePermissions(
                Files.writeString(tokenFile(stage), text),
                PosixFilePermissions.fromString(permissions)));
  }

  /**
   * {@code midturn acp --connect} to a port of this machine, in a folder that is not the server's.
   * A scheme of HTTP stays on zcoder's protocol.
   */
  public static Launcher connecting(String scheme, int port, String... options) {
    return stage -> {
      List<String> command =
          new ArrayList<>(
              Midturn.command(
                  "acp",
                  "--connect",
                  scheme + "127.0.0.1:" + port,
                  "--token-file",
                  tokenFile(stage).toString()));
      if (!scheme.startsWith("ws")) {
        command.add("--zcoder");
      }
      command.addAll(List.of(options));
      return stage.spawn(stage.folder("laptop"), command);
    };
  }

  public AcpClient editor(String scheme) {
    return stage.connect(connecting(scheme, port)).initialize();
  }

  public String token() {
    return Uncheck.get(() -> Files.readString(tokenFile(stage))).strip();
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  /** Posts an object of names and values in turn. */
  public Answer post(String path, Object... fields) {
    return send("POST", path, Node.object(fields).toString());
  }

  public Answer send(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .header("Authorization", "Bearer " + token())
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response =
        Wait.of(path, HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()));
    return new Answer(response.statusCode(), Node.parse(response.body()));
  }

  /** Creates a v2 session, and gives its path. */
  public String newV2Session(Object... fields) {
    return "/v2/sessions/" + post("/v2/sessions", fields).expect(201).get("sessionId").text();
  }
}
