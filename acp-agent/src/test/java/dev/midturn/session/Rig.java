package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.Store;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Jobs;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Usage;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.context.Tokens;
import dev.midturn.store.SqliteStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A real session on real SQLite, with a scripted model whose every response the test gives. */
public final class Rig implements AutoCloseable {
  /** A request that waits for the test. */
  public record Asked(
      Model.Request request, Model.Listener listener, CompletableFuture<Object> reply) {
    public void say(String text) {
      say(text, null);
    }

    public void say(String text, Usage usage) {
      reply.complete(
          new Model.Response(
              new Message.Assistant(List.of(), text, List.of()), Model.Finish.COMPLETE, usage));
    }

    void sayCutOff(String text) {
      reply.complete(
          new Model.Response(
              new Message.Assistant(List.of(), text, List.of()), Model.Finish.LENGTH, null));
    }

    /** Calls the shell tool once for each command, which is also the call's id. */
    public void run(String... commands) {
      respond(
          Model.Finish.COMPLETE,
          Stream.of(commands)
              .map(command -> new Message.Call(command, Tool.SHELL, argumentsOf(command), null))
              .toArray(Message.Call[]::new));
    }

    public List<String> results() {
      return request.messages().stream()
          .filter(Message.Result.class::isInstance)
          .map(result -> ((Message.Result) result).text())
          .toList();
    }

    public long tokens() {
      return request.messages().stream().mapToLong(Tokens::of).sum();
    }

    boolean wantsSummary() {
      return request.tools().isEmpty();
    }

    public void call(String tool, String arguments) {
      respond(
          Model.Finish.COMPLETE,
          new Message.Call("c" + request.messages().size(), tool, arguments, null));
    }

    void respond(Model.Finish finish, Message.Call... calls) {
      reply.complete(
          new Model.Response(new Message.Assistant(List.of(), "", List.of(calls)), finish, null));
    }

    public void fail(ModelException.Kind kind) {
      reply.complete(new ModelException(kind, "scripted failure"));
    }

    public List<String> shape() {
      return request.messages().stream()
          .map(
              message ->
                  message instanceof Message.User user
                      ? ContentBlock.display(user.content())
                      : message instanceof Message.Result ? "tool" : "assistant")
          .toList();
    }

    List<String> tools() {
      return request.tools().stream().map(Tool.Spec::name).toList();
    }
  }

  static final int WINDOW = 10_000;

  public final List<Event> events = new CopyOnWriteArrayList<>();
  public final List<String> commandsRun = new CopyOnWriteArrayList<>();
  public volatile Tool.Output toolOutput = Tool.Output.of("done");
  public volatile Consumer<String> duringCommand = arguments -> {};
  public volatile Supplier<List<Jobs.Job>> jobs = List::of;
  public final Store store;
  public final SessionHost host;
  public final Session session;

  /** Requests and the ends of turns: the points at which the agent waits for the test. */
  private final BlockingQueue<Object> pauses = new LinkedBlockingQueue<>();

  public Rig(Path folder) {
    this(
        folder,
        null,
        SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL),
        UnaryOperator.identity());
  }

  /** Opens {@code stored}, or a new session if that is null. */
  public Rig(Path folder, SessionId stored, SessionConfig config, UnaryOperator<Store> wrap) {
    this(folder, stored, config, wrap, Checkpoints.Keeper.NONE);
  }

  public Rig(
      Path folder,
      SessionId stored,
      SessionConfig config,
      UnaryOperator<Store> wrap,
      Checkpoints.Keeper checkpoints) {
    store = wrap.apply(new SqliteStore(folder.resolve("data"), Path.of("target", "native")));
    List<Tool> tools =
        List.of(
            tool(
                Tool.SHELL,
                Tool.Effect.EXECUTE,
                arguments -> {
                  commandsRun.add(arguments);
                  duringCommand.accept(arguments);
                }),
            tool("look", Tool.Effect.READ, arguments -> {}));
    host =
        new SessionHost(
            store,
            ModelCatalog.of("scripted", new Scripted()),
            workspace -> toolbox(tools),
            checkpoints,
            config,
            Clock.systemUTC());
    session =
        stored == null
            ? host.create(Workspace.at(folder))
            : host.open(stored, Workspace.at(folder));
    session.subscribe(
        event -> {
          events.add(event);
          if (event.body() instanceof Event.TurnEnded ended) {
            pauses.add(ended.outcome());
          }
        });
  }

  public static String argumentsOf(String command) {
    return ToolRow.shellCall("!" + command).arguments();
  }

  public Asked asked() {
    return next(Asked.class);
  }

  public Outcome ended() {
    Outcome outcome = next(Outcome.class);
    return session.inOrder(() -> outcome); // The turn has then finished answering, too.
  }

  public List<String> notices() {
    return events.stream()
        .map(Event::body)
        .filter(Event.Notice.class::isInstance)
        .map(body -> ((Event.Notice) body).text())
        .toList();
  }

  /** What the user has said, as a reload would show it. */
  public List<String> replayed() {
    List<String> said = new ArrayList<>();
    host.replay(
        session.id(),
        event -> {
          if (event.body() instanceof Event.UserMessage message) {
            said.add(ContentBlock.display(message.content()));
          }
        });
    return said;
  }

  /** Ends as a killed process does: the locks go, and nothing more is written. */
  public void crash() {
    store.close();
    host.close();
  }

  @Override
  public void close() {
    host.close();
  }

  private <T> T next(Class<T> kind) {
    try {
      Object pause = pauses.poll(30, TimeUnit.SECONDS);
      assertThat(pause).isInstanceOf(kind);
      return kind.cast(pause);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private Toolbox toolbox(List<Tool> tools) {
    return new Toolbox() {
      @Override
      public Equipment equip(Consumer<String> notices, AbortSignal abort) {
        return new Equipment("system", tools);
      }

      @Override
      public Jobs jobs() {
        return new Jobs() {
          @Override
          public List<Job> list() {
            return jobs.get();
          }
        };
      }
    };
  }

  private Tool tool(String name, Tool.Effect effect, Consumer<String> ran) {
    return new Tool() {
      @Override
      public Spec spec() {
        return new Spec(name, name, "{}", effect);
      }

      @Override
      public Action prepare(String arguments, AbortSignal abort) {
        CompletableFuture<String> letGo = new CompletableFuture<>();
        Action action =
            new Action(
                    Preview.titled(name, ToolKind.OTHER),
                    "these arguments",
                    arguments,
                    context -> {
                      ran.accept(arguments);
                      return arguments.contains("endless")
                          ? Output.of(abort.await(letGo))
                          : toolOutput;
                    })
                .yielding(Yield.TO_URGENT_STEER, () -> letGo.complete("goes on as a job"));
        if (arguments.contains("sandboxed")) {
          return action.with(Tool.Trait.SANDBOXED);
        }
        return arguments.contains("secret") ? action.with(Tool.Trait.EXPOSES_SECRETS) : action;
      }
    };
  }

  private final class Scripted implements Model {
    @Override
    public Response respond(Request request, Listener listener, AbortSignal abort)
        throws ModelException {
      Asked asked = new Asked(request, listener, new CompletableFuture<>());
      pauses.add(asked);
      Object reply = abort.await(asked.reply());
      if (reply instanceof ModelException failure) {
        throw failure;
      }
      return (Response) reply;
    }

    @Override
    public int contextWindow() {
      return WINDOW;
    }
  }
}
