package dev.midturn.model;

import dev.midturn.config.ModelSettings;
import dev.midturn.model.facts.ModelFacts;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import java.time.Duration;
import java.util.List;

/** Finds out quickly whether a model answers at all. */
public final class ModelCheck {
  /** A system prompt, a tool and a message, so that it fails wherever a real request would. */
  static final Model.Request SMALLEST_REQUEST =
      new Model.Request(
          "This is a connection test.",
          List.of(
              new Tool.Spec(
                  "wait",
                  "Does nothing.",
                  "{\"type\":\"object\",\"properties\":{}}",
                  Tool.Effect.READ)),
          List.of(new Message.User(ContentBlock.text("Say OK."))));

  /** Retries end soon, because a user is waiting to hear what is wrong. */
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private ModelCheck() {}

  /** Makes one request, and hangs up at the first word. */
  public static void run(ModelSettings settings) throws ModelException {
    AbortSignal heard = new AbortSignal();
    try {
      var unused =
          new HttpModel(settings, ModelFacts.UNKNOWN, TIMEOUT)
              .respond(SMALLEST_REQUEST, new FirstWord(heard), heard);
    } catch (AbortSignal.Aborted e) {
      // The model has begun to answer, which is all that was asked.
    }
  }

  private record FirstWord(AbortSignal heard) implements Model.Listener {
    @Override
    public void text(String delta) {
      heard.raise();
    }

    @Override
    public void thought(String delta) {
      heard.raise();
    }

    @Override
    public void notice(String text) {}

    @Override
    public void retrying(String notice) {}

    @Override
    public void countdown(long seconds) {}
  }
}
