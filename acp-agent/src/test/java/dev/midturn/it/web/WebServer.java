package dev.midturn.it.web;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A running {@code midturn web}, and the link that it has printed. */
record WebServer(Child process, int port, String code) {
  /** On the stage's scripted model and a free port, unless {@code options} name one. */
  static WebServer start(Stage stage, String... options) {
    List<String> command = new ArrayList<>(Midturn.onModel(stage, "web", "--no-open"));
    command.addAll(List.of(options));
    if (!command.contains("--port")) {
      command.addAll(List.of("--port", "0"));
    }
    return of(stage.spawn(command));
  }

  static WebServer of(Child process) {
    String first = process.out().await("the address", line -> true).text();
    return new WebServer(
        process, URI.create(first.substring(first.indexOf("http"))).getPort(), codeFrom(process));
  }

  static String codeFrom(Child process) {
    String link = process.out().await("a link", line -> line.text().contains("#pair=")).text();
    return link.substring(link.indexOf('=') + 1);
  }

  String link() {
    return link(port, code);
  }

  static String link(int port, String code) {
    return "http://127.0.0.1:" + port + "/#pair=" + code;
  }
}
