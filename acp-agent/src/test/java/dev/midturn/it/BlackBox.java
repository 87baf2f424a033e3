package dev.midturn.it;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.ScriptedModel;
import java.nio.file.Files;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** A test of the packaged midturn, with a fresh stage whose transcript a failure carries. */
public abstract class BlackBox {
  protected final Stage stage = new Stage();
  protected final ScriptedModel model = stage.model();

  @RegisterExtension
  final TestExecutionExceptionHandler transcript =
      (context, failure) -> {
        failure.addSuppressed(new Transcript(stage.transcript()));
        throw failure;
      };

  @BeforeAll
  static void prepareMidturn() {
    Midturn.prepare();
  }

  @AfterEach
  final void closeStage() {
    stage.close();
  }

  /** Starts and initializes {@code midturn acp} with more options. */
  protected final AcpClient agent(String... options) {
    return stage.connect(Midturn.acp(options)).initialize();
  }

  /** A new session in a new agent. */
  protected final AcpSession session(String... options) {
    return agent(options).newSession();
  }

  /** Writes midturn's config file. */
  protected final void configure(String text) {
    Uncheck.run(
        () -> Files.writeString(Files.createDirectories(stage.home()).resolve("config"), text));
  }

  /** Runs {@code midturn} in the workspace to its end, with nothing on standard input. */
  protected final Child midturn(String... arguments) {
    Child child = stage.spawn(Midturn.command(arguments));
    child.closeInput();
    child.awaitEnd();
    return child;
  }

  private static final class Transcript extends Exception {
    Transcript(String text) {
      super("\n" + text, null, false, false);
    }
  }
}
