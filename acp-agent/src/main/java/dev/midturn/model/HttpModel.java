package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Prices;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Usage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A model behind an HTTP server. A request is sent again only while none of it has been heard. */
final class HttpModel implements Model {
  private static final int MAX_RETRIES = 4;
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  private final ModelSettings settings;
  private final Wire wire;
  private final RefusedImages refusedImages = new RefusedImages();

  @GuardedBy("this")
  private @Nullable ModelServer server;

  HttpModel(ModelSettings settings) {
    this.settings = settings;
    this.wire =
        switch (settings.endpoint().provider()) {
          case OPENAI -> new OpenAiWire(settings);
          case ANTHROPIC -> new AnthropicWire(settings);
          case OLLAMA -> new OllamaWire(settings);
        };
  }

  @Override
  public Response respond(Request request, Listener listener, AbortSignal abort)
      throws ModelException {
    int retries = 0;
    while (true) {
      abort.check();
      Draft draft = new Draft(listener);
      Request shown = refusedImages.replaceIn(request);
      String body = Json.write(wire.encode(shown));
      try {
        server().stream(wire.path(), body, wire.decoder(draft), abort);
        return draft.toResponse();
      } catch (Failure failure) {
        abort.check();
        Diagnosis diagnosis = new Diagnosis(failure, settings.endpoint());
        if (draft.wasHeard()) {
          throw diagnosis.toException();
        }
        if (failure.kind() == Failure.Kind.REFUSED) {
          wire.adapt(failure.detail(), shown);
          if (!Json.write(wire.encode(shown)).equals(body)) {
            continue;
          }
          if (diagnosis.isAboutContent() && refusedImages.heed(failure.detail(), shown)) {
            listener.retrying(diagnosis.summary() + " Going on without the images.");
            continue;
          }
        }
        Duration wait = requireNonNullElse(failure.retryAfter(), backOff(retries));
        if (!diagnosis.isPassing() || ++retries > MAX_RETRIES || wait.compareTo(LONGEST_WAIT) > 0) {
          throw diagnosis.toException();
        }
        listener.retrying(
            String.format(
                Locale.ROOT,
                "%s Retry %d of %d in %.1f s.",
                diagnosis.summary(),
                retries,
                MAX_RETRIES,
                wait.toMillis() / 1000.0));
        abort.sleep(wait);
      }
    }
  }

  @Override
  public int contextWindow() {
    return settings.contextWindow();
  }

  @Override
  public @Nullable Double cost(Usage usage) {
    Prices prices = settings.prices();
    return prices == null ? null : prices.cost(usage);
  }

  void warmUp() {
    var unused = server();
    var unusedBody = Json.write(wire.encode(sampleRequest()));
  }

  /** The smallest request that has every part of a real one. */
  static Request sampleRequest() {
    String noParameters = "{\"type\":\"object\",\"properties\":{}}";
    return new Request(
        "This is a connection test.",
        List.of(new Tool.Spec("wait", "Does nothing.", noParameters, Tool.Effect.READ)),
        List.of(new Message.User(ContentBlock.text("Say OK."))));
  }

  private synchronized ModelServer server() {
    if (server == null) {
      server = new ModelServer(settings.endpoint());
    }
    return server;
  }

  /** Doubles each time, less a random part so that sessions do not all return at once. */
  private static Duration backOff(int retries) {
    long millis = FIRST_WAIT.toMillis() << retries;
    return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 4));
  }
}
