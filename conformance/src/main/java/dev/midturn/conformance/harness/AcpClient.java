package dev.midturn.conformance.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * An ACP client that writes and keeps raw frames. It allows what the agent asks permission for,
 * until {@link #holdQuestions} is called.
 */
public final class AcpClient {
  private static final String PERMISSION = "session/request_permission";

  private final Child process;
  private final Path workspace;
  private final Log<Frame> frames = new Log<>();
  private final Log<Question> questions = new Log<>();
  private final Log<String> faults = new Log<>();
  private final Map<Node, CompletableFuture<Frame>> responses = new ConcurrentHashMap<>();
  private final Map<String, Consumer<Frame>> handlers = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final AtomicInteger questionsTaken = new AtomicInteger();
  private volatile Node offer = Node.missing();

  AcpClient(Child process, Path workspace) {
    this.process = process;
    this.workspace = workspace;
    handlers.put(PERMISSION, frame -> new Question(this, frame).allow());
    process.out().follow(this::receive);
    process.outputEnd().whenComplete((unused, failure) -> end());
  }

  public Child process() {
    return process;
  }

  /** Every frame in both directions. */
  public Log<Frame> frames() {
    return frames;
  }

  /** The result of {@code initialize}. */
  public Node offer() {
    return offer;
  }

  /** Initializes with any more parameters, as names and values in turn. */
  @CanIgnoreReturnValue
  public AcpClient initialize(Object... more) {
    Node params = Node.object("protocolVersion", 1, "clientCapabilities", Node.object());
    offer = request("initialize", params.with(more)).result();
    return this;
  }

  /**
   * Asks for version 2 of ACP, with any more parameters. The offer says whether that was agreed.
   */
  @CanIgnoreReturnValue
  public AcpClient initializeV2(Object... more) {
    Node info = Node.object("name", "midturn-conformance", "version", "1");
    Node params = Node.object("protocolVersion", 2, "info", info, "capabilities", Node.object());
    Call call = request("initialize", params.with(more));
    offer = call.failed() ? Node.missing() : call.result();
    return this;
  }

  /** Initializes as a client of version 1 that shows child sessions. */
  public AcpClient initializeWithChildren() {
    return initialize("clientCapabilities", Node.object("subagents", Node.object()));
  }

  public boolean speaksV2() {
    return offer.get("protocolVersion").is(2);
  }

  /** Resumes a session; {@code more} adds parameters, such as version 2's {@code replayFrom}. */
  public Call resume(String sessionId, Object... more) {
    return request("session/resume", place().with("sessionId", sessionId).with(more));
  }

  /** Asks for a session with its whole history, in the way of the version that was agreed. */
  public Call replay(String sessionId, Object... more) {
    Node params = place().with("sessionId", sessionId).with(more);
    return speaksV2()
        ? request("session/resume", params.with("replayFrom", Node.object("type", "start")))
        : request("session/load", params);
  }

  /** Opens a session in the stage's workspace; {@code more} adds or replaces parameters. */
  public AcpSession newSession(Object... more) {
    return session(request("session/new", place().with(more)).result().get("sessionId").text());
  }

  /** Loads a session, and waits for its replay. */
  public AcpSession load(String sessionId) {
    request("session/load", place().with("sessionId", sessionId)).result();
    return session(sessionId);
  }

  /** Joins a session with its whole history, as a guest if another process has it open. */
  public AcpSession join(String sessionId) {
    replay(sessionId, "_meta", Node.object("midturn", Node.object("join", true))).result();
    return session(sessionId);
  }

  /** A handle on a session, whether or not the agent knows it. */
  public AcpSession session(String sessionId) {
    return new AcpSession(this, sessionId);
  }

  /** The parameters that say where a session works. */
  public Node place() {
    return Node.object("cwd", workspace, "mcpServers", List.of());
  }

  public Call request(String method, Node params) {
    Node request = envelope("id", ids.incrementAndGet(), "method", method, "params", params);
    CompletableFuture<Frame> response = new CompletableFuture<>();
    responses.put(request.get("id"), response);
    Call call = new Call(send(request), response);
    if (process.outputEnd().isDone()) {
      end();
    }
    return call;
  }

  public void notify(String method, Node params) {
    send(envelope("method", method, "params", params));
  }

  /** Sends any line, and waits for the next response to something {@link #request} did not send. */
  public Node exchange(String line) {
    Frame sent = record(false, line, Node.missing(), System.nanoTime());
    process.writeLine(line);
    return frames.await("the response to a raw line", sent.index(), this::isStray).json();
  }

  /** Answers the agent's requests of {@code method} with a function of their parameters. */
  public void serve(String method, UnaryOperator<Node> answer) {
    handlers.put(method, frame -> respond(frame, answer.apply(frame.params())));
  }

  /** Leaves permission requests for {@link #nextQuestion}. */
  public void holdQuestions() {
    handlers.put(PERMISSION, frame -> questions.add(new Question(this, frame)));
  }

  public Question nextQuestion() {
    return questions.await("a permission request", questionsTaken.getAndIncrement(), any -> true);
  }

  /** How many permission requests have been held. */
  public int questionsHeld() {
    return questions.size();
  }

  /** What the agent wrote that JSON-RPC does not allow. */
  List<String> faults() {
    return faults.all();
  }

  void respond(Frame request, Node result) {
    send(envelope("id", request.json().get("id"), "result", result));
  }

  private boolean isStray(Frame frame) {
    return frame.fromAgent()
        && !frame.json().get("method").exists()
        && !responses.containsKey(frame.json().get("id"));
  }

  private static Node envelope(Object... fields) {
    return Node.object("jsonrpc", "2.0").with(fields);
  }

  @CanIgnoreReturnValue
  private Frame send(Node message) {
    String line = message.toString();
    Frame frame = record(false, line, message, System.nanoTime());
    process.writeLine(line);
    return frame;
  }

  private synchronized Frame record(boolean fromAgent, String line, Node json, long nanos) {
    Frame frame = new Frame(frames.size(), fromAgent, line, json, nanos);
    frames.add(frame);
    return frame;
  }

  private void receive(Child.Line line) {
    Node json = Node.tryParse(line.text());
    Frame frame = record(true, line.text(), json, line.nanos());
    if (!json.get("jsonrpc").is("2.0")) {
      faults.add("stdout carried a line that is not JSON-RPC: " + line.text());
    } else if (!json.get("method").exists()) {
      CompletableFuture<Frame> response = responses.get(json.get("id"));
      if (response != null && !response.complete(frame)) {
        faults.add("a request was answered twice: " + line.text());
      }
    } else if (json.get("id").exists()) {
      handlers.getOrDefault(json.get("method").textOr(""), this::refuse).accept(frame);
    }
  }

  private void refuse(Frame request) {
    Node error = Node.object("code", -32601, "message", "Method not found");
    send(envelope("id", request.json().get("id"), "error", error));
  }

  private void end() {
    String why = "the agent closed its output";
    frames.end(why);
    questions.end(why);
    responses.values().forEach(response -> response.completeExceptionally(new IOException(why)));
  }
}
