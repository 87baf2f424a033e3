package dev.midturn.it;

import dev.midturn.Midturn;
import dev.midturn.cli.LocalAgent;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Option;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.ScriptedModel;
import dev.midturn.conformance.support.Io;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * midturn's ACP agent inside this JVM, behind the streams of a process. It starts in milliseconds.
 */
public final class EmbeddedAgent extends Process {
  public static final Launcher LAUNCHER =
      stage -> stage.adopt(Child.standIn("embedded midturn acp", new EmbeddedAgent(stage)));

  private final Pipe in = Io.get(Pipe::open);
  private final Pipe out = Io.get(Pipe::open);
  private final OutputStream stdin = Channels.newOutputStream(in.sink());
  private final CompletableFuture<Process> exit = new CompletableFuture<>();

  private EmbeddedAgent(Stage stage) {
    Map<Option, String> flags =
        Map.of(Option.MODEL, "openai/" + ScriptedModel.NAME, Option.BASE_URL, stage.model().url());
    LocalAgent agent =
        new LocalAgent(
            Midturn.from(flags, Map.copyOf(stage.environment())),
            Channels.newInputStream(in.source()),
            Channels.newOutputStream(out.sink()));
    Daemons.start(
        "embedded-agent",
        () -> {
          try (agent;
              Pipe.SourceChannel source = in.source()) {
            agent.listen();
          } catch (IOException e) {
            exit.completeExceptionally(e);
          } finally {
            exit.complete(this);
          }
        });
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
    Io.run(stdin::close);
  }
}
