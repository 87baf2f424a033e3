package dev.midturn.session;

import static java.util.Objects.requireNonNull;

import dev.midturn.inbox.Store;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Jobs;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.process.JobTable;
import dev.midturn.tool.process.JobTool;
import dev.midturn.tool.process.StartAgentTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A real tree of sessions on real SQLite, with a scripted model that the test plays for each agent.
 */
final class TreeRig implements AutoCloseable {
  static final String ROOT = "root";

  final List<String> commandsRun = new CopyOnWriteArrayList<>();
  final List<Event> events = new CopyOnWriteArrayList<>();
  final SessionHost host;
  final Session root;

  private final Store store;
  private final Map<String, BlockingQueue<Rig.Asked>> requests = new ConcurrentHashMap<>();

  /** Opens {@code stored}, or a new session if that is null. */
  TreeRig(Path folder, SessionId stored, SessionConfig config) {
    store = new SqliteStore(folder.resolve("data"), Path.of("target", "native"));
    host =
        new SessionHost(
            store, ModelCatalog.of("scripted", this::respond), any -> new Tools(), config);
    root =
        stored == null
            ? host.create(Workspace.at(folder))
            : host.open(stored, Workspace.at(folder));
    root.subscribe(events::add);
  }

  /** An agent is known by the first thing that it was told. */
  static String nameOf(Rig.Asked asked) {
    return asked.shape().stream()
        .filter(text -> !text.startsWith("<midturn>"))
        .findFirst()
        .orElseThrow();
  }

  static void start(Rig.Asked asked, String... tasks) {
    asked.respond(
        Model.Finish.COMPLETE,
        Stream.of(tasks)
            .map(task -> new Message.Call(task, "start_agent", "{\"task\":\"" + task + "\"}", null))
            .toArray(Message.Call[]::new));
  }

  /** Waits for the agent's next request. */
  Rig.Asked asked(String agent) {
    try {
      return requireNonNull(queueOf(agent).poll(30, TimeUnit.SECONDS), "a request of " + agent);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The requests that have come since the last time, of all agents. */
  List<Rig.Asked> drain() {
    List<Rig.Asked> all = new ArrayList<>();
    requests.values().forEach(queue -> queue.drainTo(all));
    return all;
  }

  /** All that have ever been started below {@code session}, each before its own children. */
  List<ChildStatus> below(SessionId session) {
    return host.children(session).stream()
        .flatMap(it -> Stream.concat(Stream.of(it), below(it.child().id()).stream()))
        .toList();
  }

  SessionId idOf(String title) {
    return below(root.id()).stream()
        .map(ChildStatus::child)
        .filter(it -> it.title().equals(title))
        .findFirst()
        .orElseThrow()
        .id();
  }

  /** Ends as a killed process does: the locks go, and nothing more is written. */
  void crash() {
    store.close();
    host.close();
  }

  @Override
  public void close() {
    host.close();
  }

  private BlockingQueue<Rig.Asked> queueOf(String agent) {
    return requests.computeIfAbsent(agent, unknown -> new LinkedBlockingQueue<>());
  }

  private Model.Response respond(Model.Request request, Model.Listener listener, AbortSignal abort)
      throws ModelException {
    Rig.Asked asked = new Rig.Asked(request, listener, new CompletableFuture<>());
    queueOf(nameOf(asked)).add(asked);
    try (AbortSignal.Registration onAbort = abort.onRaise(() -> asked.reply().cancel(false))) {
      Object reply = abort.await(asked.reply().exceptionally(cancelled -> cancelled));
      abort.check();
      if (reply instanceof ModelException failure) {
        throw failure;
      }
      return (Model.Response) reply;
    }
  }

  /** The real tools for agents and jobs, and a shell that only notes its commands. */
  private final class Tools implements Toolbox, Tool {
    private final JobTable jobs = new JobTable();

    @Override
    public Equipment equip(Consumer<String> notices, AbortSignal abort) {
      return new Equipment("system", List.of(this, new StartAgentTool(jobs), new JobTool(jobs)));
    }

    @Override
    public Jobs jobs() {
      return jobs;
    }

    @Override
    public Toolbox forChild(boolean readOnly) {
      return new Tools();
    }

    @Override
    public Spec spec() {
      return new Spec(SHELL, SHELL, "{}", Effect.EXECUTE);
    }

    @Override
    public Action prepare(String arguments, AbortSignal abort) {
      Work work =
          context -> {
            commandsRun.add(arguments);
            return Output.of("done");
          };
      return new Action(Preview.titled(arguments, ToolKind.EXECUTE), "this", arguments, work);
    }
  }
}
