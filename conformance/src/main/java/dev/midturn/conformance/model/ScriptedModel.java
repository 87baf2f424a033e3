package dev.midturn.conformance.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/** The server. A request goes to the newest matching script, or else waits for {@link #next}. */
public final class ScriptedModel implements AutoCloseable {
  /** The one model that the server lists. It answers to any name. */
  public static final String NAME = "scripted";

  private static final int BACKLOG = 1024;

  static {
    // Without this, each small write would wait 40 ms for the one before it to be acknowledged.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private record Script(Predicate<ModelRequest> when, Consumer<Exchange> answer) {}

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Script> scripts = new CopyOnWriteArrayList<>();
  private final Log<ModelRequest> requests = new Log<>();
  private final Log<Exchange> held = new Log<>();
  private final Log<String> faults = new Log<>();
  private final AtomicInteger taken = new AtomicInteger();
  private final AtomicInteger calls = new AtomicInteger();
  private final HttpServer server;

  public ScriptedModel() {
    this(Uncheck.get(() -> HttpServer.create(anyPort(), BACKLOG)));
  }

  /** Behind TLS, as a hosted model is. */
  public static ScriptedModel vouchedForBy(Authority authority) {
    HttpsServer server = Uncheck.get(() -> HttpsServer.create(anyPort(), BACKLOG));
    server.setHttpsConfigurator(new HttpsConfigurator(authority.serving()));
    return new ScriptedModel(server);
  }

  private static InetSocketAddress anyPort() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  private ScriptedModel(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** The base URL for every wire format. */
  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort()
        + "/v1";
  }

  /** Waits for the next request that no script took. */
  public Exchange next() {
    int position = taken.getAndIncrement();
    return held.await("model request " + (position + 1), position, exchange -> true);
  }

  /** From now on, answers matching requests on the server's own threads. */
  public void script(Predicate<ModelRequest> when, Consumer<Exchange> answer) {
    scripts.add(0, new Script(when, answer));
  }

  /** Takes the first matching request from all scripts so far. The result waits for it. */
  public Supplier<Exchange> hold(Predicate<ModelRequest> when) {
    AtomicBoolean open = new AtomicBoolean(true);
    CompletableFuture<Exchange> first = new CompletableFuture<>();
    script(request -> when.test(request) && open.getAndSet(false), first::complete);
    return () -> Wait.of("the held model request", first);
  }

  /** From now on, answers every request with "ok". */
  public void agree() {
    script(request -> true, exchange -> exchange.say("ok"));
  }

  /** From now on, answers what some agents ask on the side, with no tools: a title, say. */
  public void answerSideRequests() {
    script(request -> request.tools().isEmpty(), exchange -> exchange.say("Scripted"));
  }

  /** Every request so far, in order of arrival. */
  public List<ModelRequest> requests() {
    return requests.all();
  }

  public ModelRequest lastRequest() {
    List<ModelRequest> all = requests();
    return all.get(all.size() - 1);
  }

  /** How many requests wait that {@link #next} has not yet returned. */
  public int waiting() {
    return held.size() - taken.get();
  }

  /** What a real provider would have refused. */
  public List<String> faults() {
    return faults.all();
  }

  private void serve(HttpExchange http) throws IOException {
    byte[] body = http.getRequestBody().readAllBytes();
    long arrived = System.nanoTime();
    String path = http.getRequestURI().getPath();
    if (path.endsWith("/chat/completions")) {
      dispatch(http, new OpenAiFormat(), body, arrived);
    } else if (path.endsWith("/messages")) {
      if (!http.getRequestHeaders().containsKey("anthropic-version")) {
        faults.add("a Messages request has no anthropic-version header");
      }
      dispatch(http, new AnthropicFormat(), body, arrived);
    } else if (path.endsWith("/responses")) {
      dispatch(http, new ResponsesFormat(), body, arrived);
    } else if (path.endsWith(":streamGenerateContent")) {
      dispatch(http, new GeminiFormat(), body, arrived);
    } else if (path.endsWith("/api/chat")) {
      dispatch(http, new OllamaFormat(), body, arrived);
    } else if (path.endsWith("/models")) {
      reply(http, 200, Node.object("data", List.of(Node.object("id", NAME))));
    } else {
      reply(http, 404, Node.object("error", Node.object("message", "no such route")));
    }
  }

  private void dispatch(HttpExchange http, WireFormat format, byte[] body, long arrived) {
    int number = requests.size() + 1;
    Consumer<String> fault = what -> faults.add("model request " + number + ": " + what);
    ModelRequest request = format.read(Node.tryParse(new String(body, UTF_8)), fault);
    request.check(fault);
    requests.add(request);
    Exchange exchange =
        new Exchange(http, format, request, arrived, () -> "call_" + calls.incrementAndGet());
    scripts.stream()
        .filter(script -> script.when().test(request))
        .findFirst()
        .ifPresentOrElse(script -> script.answer().accept(exchange), () -> held.add(exchange));
  }

  static void reply(HttpExchange http, int status, Node json) {
    byte[] body = json.toString().getBytes(UTF_8);
    try (http) {
      http.getResponseHeaders().set("Content-Type", "application/json");
      http.sendResponseHeaders(status, body.length);
      http.getResponseBody().write(body);
    } catch (IOException e) {
      // The agent has hung up, as it may.
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
