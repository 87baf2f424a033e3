package dev.midturn.it;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.Midturn;
import dev.midturn.cli.LocalAgent;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Option;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.function.Uncheck;

/**
 * A part of midturn inside this JVM, behind the streams of a process. It starts in milliseconds.
 */
public final class EmbeddedAgent extends Process {
  /** Stands in for {@code midturn acp}. */
  public static final Launcher LAUNCHER =
      stage -> {
        Midturn midturn = configured(stage);
        return start(
            stage,
            "midturn acp",
            (in, out) -> {
              try (LocalAgent agent = new LocalAgent(midturn, in, out)) {
                agent.listen();
              }
            });
      };

  /** What the process would do, until its input ends. */
  public interface Program {
    void run(InputStream in, OutputStream out) throws IOException;
  }

  private final Pipe in = Uncheck.get(Pipe::open);
  private final Pipe out = Uncheck.get(Pipe::open);
  private final OutputStream stdin = Channels.newOutputStream(in.sink());
  private final CompletableFuture<Process> exit = new CompletableFuture<>();

  private EmbeddedAgent(Program program) {
    Daemons.start(
        "embedded-agent",
        () -> {
          try (Pipe.SourceChannel source = in.source();
              Pipe.SinkChannel sink = out.sink()) {
            program.run(Channels.newInputStream(source), Channels.newOutputStream(sink));
          } catch (IOException e) {
            exit.completeExceptionally(e);
          } finally {
            exit.complete(this);
          }
        });
  }

  /** midturn with the stage's model and environment. */
  public static Midturn configured(Stage stage) {
    Map<Option, String> flags =
        Map.of(Option.MODEL, "openai/" + ScriptedModel.NAME, Option.BASE_URL, stage.model().url());
    return Midturn.from(flags, Map.copyOf(stage.environment()));
  }

  @CanIgnoreReturnValue
  public static Child start(Stage stage, String name, Program program) {
    return stage.adopt(Child.standIn("embedded " + name, new EmbeddedAgent(program)));
  }

  @Override
  public OutputStream getOutputStream() {
    return stdin;
  }

  @Override
  public InputStream getInputStream() {
    return Channels.newInputStream(out.source());
  }

  @Override
  public InputStream getErrorStream() {
    return InputStream.nullInputStream();
  }

  @Override
  public CompletableFuture<Process> onExit() {
    return exit;
  }

  @Override
  public int waitFor() {
    return exit.join().exitValue();
  }

  @Override
  public int exitValue() {
    if (!exit.isDone()) {
      throw new IllegalThreadStateException();
    }
    return 0;
  }

  @Override
  public boolean supportsNormalTermination() {
    return false;
  }

  @Override
  public void destroy() {
    Uncheck.run(stdin::close);
  }
}
