package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Prices;
import dev.midturn.model.anthropic.MessagesWire;
import dev.midturn.model.facts.ModelFacts;
import dev.midturn.model.format.ArgumentTypes;
import dev.midturn.model.format.CallsInText;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.google.GeminiWire;
import dev.midturn.model.http.Diagnosis;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.model.ollama.OllamaWire;
import dev.midturn.model.openai.ChatWire;
import dev.midturn.model.openai.ResponsesWire;
import dev.midturn.model.request.RequestWriter;
import dev.midturn.model.request.Restrictions;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import dev.midturn.session.context.Tokens;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** A model behind an HTTP server. A request is sent again only while none of its text is shown. */
final class HttpModel implements Model {
  private final ModelSettings settings;
  private final @Nullable Prices prices;
  private final Duration timeout;

  /** One for each session. The weak key is the session's cache key, so it goes with the session. */
  private final Map<String, RequestWriter> writers =
      Collections.synchronizedMap(new WeakHashMap<>());

  private volatile Restrictions restrictions;
  private volatile int window;

  @GuardedBy("this")
  private @Nullable ModelServer server;

  /** The user's settings override {@code known}. Failures are retried for {@code timeout}. */
  HttpModel(ModelSettings settings, ModelFacts known, Duration timeout) {
    ModelFacts facts = ModelFacts.of(settings).or(known);
    this.settings = settings;
    this.prices = facts.prices();
    this.timeout = timeout;
    this.window =
        requireNonNullElse(facts.window(), settings.endpoint().provider().defaultWindow());
    boolean reasons = requireNonNullElse(facts.reasons(), true);
    Wire wire =
        switch (settings.endpoint().api()) {
          case CHAT -> ChatWire.of(settings);
          case RESPONSES -> new ResponsesWire(settings.id(), reasons, reasons, false);
          case MESSAGES -> MessagesWire.of(settings.id(), window, facts.maxOutput(), reasons);
          case GEMINI -> new GeminiWire(settings.id(), reasons);
          case OLLAMA -> OllamaWire.of(settings.id(), window);
        };
    this.restrictions = Restrictions.none(wire, requireNonNullElse(facts.takesImages(), true));
  }

  @Override
  public Response respond(Request request, Listener listener, AbortSignal abort)
      throws ModelException {
    Retries retries = new Retries(timeout);
    while (true) {
      abort.check();
      Restrictions known = restrictions;
      ResponseDraft draft = new ResponseDraft(listener);
      try {
        server().stream(
            known.wire().path(),
            body(request, known, listener::notice),
            known.wire().decoder(draft),
            abort);
        Response response = draft.toResponse(settings.name());
        return CallsInText.check(request, ArgumentTypes.correct(response, request.tools()));
      } catch (Failure failure) {
        abort.check();
        Diagnosis diagnosis =
            new Diagnosis(
                failure,
                settings.endpoint(),
                Tokens.of(request.systemPrompt())
                    + request.messages().stream().mapToLong(Tokens::of).sum());
        window = Math.min(window, requireNonNullElse(diagnosis.statedWindow(), window));
        if (draft.hasShownText()) {
          throw diagnosis.toException();
        }
        if (!learn(diagnosis, request, known, listener)) {
          Duration wait = retries.next(diagnosis).orElseThrow(diagnosis::toException);
          retries.await(wait, diagnosis.summary(), listener, abort);
        }
      }
    }
  }

  @Override
  public int contextWindow() {
    return window;
  }

  @Override
  public @Nullable Double cost(Usage usage) {
    return prices == null ? null : prices.cost(usage);
  }

  void warmUp() {
    try {
      ModelServer ready = server();
      // Without TLS, connecting takes no time that is worth saving.
      if (settings.endpoint().url().getScheme().equalsIgnoreCase("https")) {
        ready.connect();
      }
    } catch (Failure e) {
      return; // The first request reports it.
    }
    var unusedBody = body(ModelCheck.SMALLEST_REQUEST, restrictions, notice -> {});
  }

  /** Adapts later requests to what the server refused. False if no change would help. */
  private boolean learn(
      Diagnosis diagnosis, Request request, Restrictions known, Listener listener) {
    Restrictions.Update learnt =
        diagnosis.isAboutContent()
            ? known.from(diagnosis.failure().detail(), request, settings.name()).orElse(null)
            : null;
    if (learnt == null) {
      return false;
    }
    restrictions = learnt.restrictions();
    if (learnt.notice() != null) {
      listener.retrying(diagnosis.summary() + " " + learnt.notice());
    }
    return true;
  }

  /** A writer is out of the map while it is used, so no two threads can share one. */
  private Buffer body(Request request, Restrictions known, Consumer<String> notices) {
    String key = request.cacheKey();
    RequestWriter writer = key == null ? null : writers.remove(key);
    if (writer == null || !writer.canWrite(request, known)) {
      writer = new RequestWriter(settings.name(), known, request.systemPrompt());
    }
    Buffer body = writer.write(request, notices);
    if (key != null) {
      writers.put(key, writer);
    }
    return body;
  }

  private synchronized ModelServer server() throws Failure {
    if (server == null) {
      server = new ModelServer(settings.endpoint());
    }
    return server;
  }
}
