package dev.midturn.checkpoint;

import dev.midturn.inbox.Store;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * One process with one real session, whose scripted model makes calls that the test carries out.
 */
final class ScriptedAgent implements Model, AutoCloseable {
  /** A call of the edit tool if it has a {@code file}, and otherwise a command. */
  record Call(Path file, Runnable work) {}

  final Session session;

  /** What the sandbox would keep the current command from writing. */
  volatile List<Path> readOnly = List.of();

  private final Store store;
  private final SessionHost host;
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<?> killed = new CompletableFuture<>();
  private volatile Call current;
  private volatile Throwable failure;

  /** Opens {@code stored}, or a new session if that is null. */
  ScriptedAgent(
      Path data,
      Path workspace,
      SessionId stored,
      Checkpoints.Keeper keeper,
      Consumer<String> notices) {
    store = new SqliteStore(data, Path.of("target", "native"));
    List<Tool> tools = List.of(tool("edit", Tool.Effect.EDIT), tool("run", Tool.Effect.EXECUTE));
    host =
        new SessionHost(
            store,
            ModelCatalog.of("scripted", this),
            any -> (ignored, abort) -> new Toolbox.Equipment("system", tools),
            mortal(Checkpoints.Keeper.class, keeper),
            SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL),
            Clock.systemUTC());
    session =
        stored == null
            ? host.create(Workspace.at(workspace))
            : host.open(stored, Workspace.at(workspace));
    session.reminders().forEach(notices);
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.Notice notice) {
            notices.accept(notice.text());
          }
        });
  }

  /** Returns when the turn has ended, or one of its calls has {@link #kill}ed the process. */
  void work(String prompt, List<Call> planned) {
    calls.addAll(planned);
    CompletableFuture.anyOf(session.send(prompt).outcome(), killed).join();

    if (failure != null) {
      throw new AssertionError(failure);
    }
  }

  /** From here on it writes nothing more, to the store or to the checkpoints. */
  void kill() {
    store.close();
    killed.complete(null);
  }

  @Override
  public void close() {
    host.close();
  }

  @Override
  public Response respond(Request request, Listener listener, AbortSignal abort) {
    current = calls.poll();
    List<Message.Call> made =
        current == null
            ? List.of()
            : List.of(
                new Message.Call(
                    "c" + request.messages().size(),
                    current.file() == null ? "run" : "edit",
                    "{\"step\":" + request.messages().size() + "}",
                    null));
    return new Response(new Message.Assistant(List.of(), "ok", made), Finish.COMPLETE, null);
  }

  @Override
  public int contextWindow() {
    return 1_000_000;
  }

  private Tool tool(String name, Tool.Effect effect) {
    return new Tool() {
      @Override
      public Spec spec() {
        return new Spec(name, name, "{}", effect);
      }

      @Override
      public Action prepare(String arguments, AbortSignal abort) {
        Call call = current;
        List<Location> files =
            call.file() == null ? List.of() : List.of(new Location(call.file().toString(), null));
        return new Action(
            new Preview(name, ToolKind.OTHER, files, List.of()),
            name,
            name,
            new Work() {
              @Override
              public void setUp(Context context) {
                readOnly = context.uncovered();
              }

              @Override
              public Output run(Context context) {
                try {
                  call.work().run();
                } catch (RuntimeException | AssertionError e) {
                  failure = e;
                }
                return Output.of("done");
              }
            });
      }
    };
  }

  private <T> T mortal(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (killed.isDone() && method.getExceptionTypes().length > 0) {
                throw new Checkpoints.Unavailable("killed", null);
              }
              try {
                Object result = method.invoke(real, arguments);
                return result instanceof Checkpoints it ? mortal(Checkpoints.class, it) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
