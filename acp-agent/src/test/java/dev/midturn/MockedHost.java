package dev.midturn;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Store;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.Feed;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Jobs;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.stubbing.Answer;

/** A host on real SQLite, whose model, tool and clock are the test's. */
@Timeout(60)
public abstract class MockedHost {
  protected static final long TIMEOUT_MILLIS = 30_000;

  @TempDir protected Path folder;
  protected final TestClock clock = new TestClock();
  protected final Model model = mock(Model.class);
  protected final Tool tool = mock(Tool.class);
  protected final Toolbox toolbox = mock(Toolbox.class);
  protected final Toolbox.Factory toolboxes = mock(Toolbox.Factory.class);
  protected SessionConfig config = SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL);
  protected Store store;
  protected SessionHost host;

  @BeforeEach
  final void openHost() {
    when(toolboxes.open(any())).thenReturn(toolbox);
    when(toolbox.jobs()).thenReturn(Jobs.NONE);
    when(model.contextWindow()).thenReturn(100_000_000);
    when(tool.spec()).thenReturn(new Tool.Spec("work", "Works.", "{}", Tool.Effect.EXECUTE));
    when(toolbox.equip(any(), any())).thenReturn(new Toolbox.Equipment("system", List.of(tool)));
    start();
  }

  @AfterEach
  final void closeHost() {
    host.close();
  }

  /** Ends as a killed process does, with nothing more written, and starts again. */
  protected final void killAndRestart() {
    store.close();
    host.close();
    start();
  }

  protected final Session newSession() {
    return host.create(Workspace.at(folder));
  }

  /** The model gives these responses in turn. */
  @SafeVarargs
  protected final void script(Answer<Model.Response>... responses) throws ModelException {
    var stubbing = when(model.respond(any(), any(), any()));
    for (Answer<Model.Response> response : responses) {
      stubbing = stubbing.thenAnswer(response);
    }
  }

  protected static Answer<Model.Response> says(String... deltas) {
    return saysOnce(completedFuture(""), deltas);
  }

  /** Streams {@code deltas}, and ends with {@code rest} when that is known. */
  protected static Answer<Model.Response> saysOnce(
      CompletableFuture<String> rest, String... deltas) {
    return call -> {
      Model.Listener listener = call.getArgument(1);
      Stream.of(deltas).forEach(listener::text);
      String last = call.<AbortSignal>getArgument(2).await(rest);
      listener.text(last);
      return new Model.Response(
          new Message.Assistant(List.of(), String.join("", deltas) + last, List.of()),
          Model.Finish.COMPLETE,
          null);
    };
  }

  protected static Answer<Model.Response> callsTheTool() {
    return call ->
        new Model.Response(
            new Message.Assistant(
                List.of(), "", List.of(new Message.Call("c", "work", "{}", null))),
            Model.Finish.COMPLETE,
            null);
  }

  protected static Answer<Model.Response> fails(String why) {
    return call -> {
      throw new ModelException(ModelException.Kind.OTHER, why);
    };
  }

  /**
   * The tool prints much and runs until it is stopped. The first future says that it has printed,
   * the second that it has stopped.
   */
  protected final void toolPrintsAndWaits(
      CompletableFuture<Void> printed, CompletableFuture<Void> stopped) throws ToolException {
    when(tool.prepare(any(), any()))
        .thenAnswer(
            call ->
                new Tool.Action(
                    Tool.Preview.titled("Work", ToolKind.OTHER),
                    "work",
                    "work",
                    context -> {
                      IntStream.range(0, 200).forEach(i -> context.progress("x".repeat(30_000)));
                      printed.complete(null);
                      try {
                        return call.<AbortSignal>getArgument(1)
                            .await(new CompletableFuture<Tool.Output>());
                      } finally {
                        stopped.complete(null);
                      }
                    }));
  }

  /** Waits for the first event of a {@code type} in the session's journal. */
  @CanIgnoreReturnValue
  protected static Event await(Session session, Class<? extends Event.Body> type) {
    CompletableFuture<Event> found = new CompletableFuture<>();
    try (Feed feed =
        session.follow(
            0,
            Cursor.Reader.LOCAL,
            event -> {
              if (type.isInstance(event.body())) {
                found.complete(event);
              }
            })) {
      return found.join();
    }
  }

  private void start() {
    store = new SqliteStore(folder.resolve("data"), Path.of("target", "native"), clock);
    host =
        new SessionHost(
            store,
            ModelCatalog.of("scripted", model),
            toolboxes,
            Checkpoints.Keeper.NONE,
            config,
            clock);
  }
}
