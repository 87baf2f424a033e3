package dev.midturn.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.Midturn;
import dev.midturn.config.Option;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Workspace;
import dev.midturn.session.SessionHost;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run exits with 0 only if its job was done. The model is scripted. */
class ExitCodeTest {
  private static final Message.Call WRITE =
      new Message.Call("1", "write_file", "{\"path\":\"a\",\"content\":\"x\"}", null);
  private static final Message.Call COMMAND =
      new Message.Call("2", "run_command", "{\"command\":\"false\"}", null);

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<String> errors = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"LENGTH, Half, output limit", "REFUSAL, No, refused", "COMPLETE, '', no answer"})
  void anAnswerThatIsCutOffRefusedOrEmptyFails(Model.Finish finish, String text, String cause)
      throws IOException {
    assertThat(run("ask", "go", response(finish, text))).isOne();
    assertThat(errors).last().asString().contains(cause);
    assertThat(out.toString(UTF_8)).contains("\"exitCode\":1", "\"text\":\"" + text, cause);
  }

  @ParameterizedTest
  @CsvSource({"ask, false, edits", "ask, true, all", "edits, true, all"})
  void aDenialForWantOfAUserFailsAndNamesTheLeastPolicyThatAllowsIt(
      String policy, boolean runsCommand, String needed) throws IOException {
    Model.Response calls = runsCommand ? calling(WRITE, COMMAND) : calling(WRITE);

    assertThat(run(policy, "go", calls, response(Model.Finish.COMPLETE, "Done"))).isOne();
    assertThat(errors).last().asString().endsWith("--approve " + needed + ".");
  }

  @ParameterizedTest
  @CsvSource({"none", "all"})
  void aWantedDenialOrAFailedCallThatTheModelDealtWithIsNoFailure(String policy)
      throws IOException {
    assertThat(run(policy, "go", calling(WRITE, COMMAND), response(Model.Finish.COMPLETE, "Done")))
        .isZero();
  }

  @Test
  void silenceAfterTheWorkIsNoFailure() throws IOException {
    assertThat(run("edits", "go", calling(WRITE), response(Model.Finish.COMPLETE, ""))).isZero();
  }

  @ParameterizedTest
  @CsvSource({"all, !true, 0", "all, !false, 1", "ask, !true, 1", "none, !true, 0"})
  void aPromptThatIsACommandSucceedsWithIt(String policy, String prompt, int exitCode)
      throws IOException {
    assertThat(run(policy, prompt)).isEqualTo(exitCode);
  }

  private int run(String policy, String prompt, Model.Response... script) throws IOException {
    Iterator<Model.Response> responses = List.of(script).iterator();
    Midturn midturn =
        Midturn.from(
                Map.of(Option.APPROVE, policy),
                Map.of("MIDTURN_HOME", folder.resolve("home").toString()))
            .withModel("scripted", (request, listener, abort) -> responses.next());
    try (SessionHost host = midturn.open()) {
      Workspace workspace = Workspace.at(Files.createDirectory(folder.resolve("work")));
      return new HeadlessRun(host.create(workspace), Format.JSON, out, errors::add)
          .run(prompt, null);
    }
  }

  private static Model.Response calling(Message.Call... calls) {
    return response(Model.Finish.COMPLETE, "", calls);
  }

  private static Model.Response response(Model.Finish finish, String text, Message.Call... calls) {
    return new Model.Response(new Message.Assistant(List.of(), text, List.of(calls)), finish, null);
  }
}
