package dev.midturn.it.acp;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.it.BlackBox;
import dev.midturn.it.Java;
import java.io.File;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Types into examples/InputBox.java, which runs on nothing but the libraries that its page names.
 */
class InputBoxIT extends BlackBox {
  private static final Pattern LIBRARIES =
      Pattern.compile("acp-protocol|lsp4j.jsonrpc|gson|jspecify");

  private Child box;
  private int read;

  @BeforeEach
  void start() {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(LIBRARIES.asPredicate())
            .collect(joining(File.pathSeparator));
    String source = Midturn.root().resolve("examples/InputBox.java").toString();
    box =
        stage.spawn(
            Stream.concat(
                    Stream.of(Java.program(), "-XX:TieredStopAtLevel=1", "-cp", classPath, source),
                    Midturn.onModel(stage, "acp").stream())
                .toList());
  }

  @Test
  void whatIsTypedIsDeliveredOnceOrComesBack() {
    type(":later too early", "box: too early");
    type("start", "you: start");
    Exchange first = model.next();
    type("go left", "queue: [go left]");
    type(":later tidy", "queue: [go left, tidy]");
    type(":edit 1 go right", "queue: [go right, tidy]");
    type(":back 2", "box: tidy");
    first.say("ok");
    assertThat(model.next().shape()).containsExactly("user:start", "assistant", "user:go right");

    type(":now wait", "you: wait");
    model.next();
    type("never mind", "queue: [never mind]");
    type(":stop", "stopped: CANCELLED");
    box.out().await("the held prompt back", line -> line.text().equals("box: never mind"));
    type(":undo", "box: wait");

    type("again", "you: again");
    model.next();
    type("despite a kill", "queue: [despite a kill]");
    box.handle().children().forEach(ProcessHandle::destroyForcibly);
    expect("in doubt: despite a kill");
    type(":retry", "you: despite a kill");
    Exchange last = model.next();
    last.say("done");
    expect("stopped: END_TURN");

    assertThat(last.request().texts(ModelRequest.Role.USER))
        .containsExactly("start", "go right", "again", "despite a kill");
    box.closeInput();
    assertThat(box.awaitEnd()).isZero();
  }

  private void type(String keys, String drawn) {
    read = box.out().size();
    box.writeLine(keys);
    expect(drawn);
  }

  private void expect(String drawn) {
    box.out().await(drawn, read, line -> line.text().equals(drawn));
  }
}
