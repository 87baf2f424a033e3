package dev.midturn.conformance.model;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The requests of a tree of agents, which arrive in any order. An agent is known by the first thing
 * that it was told: a root by its prompt, and a child by its task.
 */
public final class Agents {
  private final Map<String, Log<Exchange>> requests = new ConcurrentHashMap<>();
  private final Map<String, Integer> taken = new ConcurrentHashMap<>();

  /** Takes all of the model's requests from now on. */
  public Agents(ScriptedModel model) {
    model.script(request -> true, exchange -> of(nameOf(exchange.request())).add(exchange));
  }

  /** The call that starts a child, whose title is its task too. */
  public static ToolUse start(String task, Object... more) {
    return new ToolUse("start_agent", Node.object("task", task).with(more));
  }

  public static String nameOf(ModelRequest request) {
    return request.texts(Role.USER).stream()
        .filter(text -> !text.startsWith("<midturn>"))
        .findFirst()
        .orElse("");
  }

  /** Waits for the agent's next request. */
  @CanIgnoreReturnValue
  public Exchange next(String name) {
    int position = taken.merge(name, 1, Integer::sum) - 1;
    return of(name).await("request " + (position + 1) + " of " + name, position, any -> true);
  }

  /** Has the agent that makes {@code step} start children, and then wait for them. */
  public void delegate(Exchange step, String... tasks) {
    step.call(Stream.of(tasks).map(Agents::start).toArray(ToolUse[]::new));
    next(nameOf(step.request())).say("waiting");
  }

  private Log<Exchange> of(String name) {
    return requests.computeIfAbsent(name, unknown -> new Log<>());
  }
}
