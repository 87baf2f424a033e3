package dev.midturn.model.anthropic;

import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.ModelServer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Anthropic's Messages API. How a model thinks is learnt from its refusals, since a table of model
 * names would be out of date within months.
 */
public record MessagesWire(String model, int maxTokens, Thinking thinking) implements Wire {
  public enum Thinking {
    ADAPTIVE,
    BUDGET,
    NONE
  }

  private static final int USUAL_OUTPUT_TOKENS = 32_000;
  private static final Pattern OUTPUT_LIMIT = Pattern.compile("max_tokens: \\d+ > (\\d{1,9})");
  private static final Pattern NO_THINKING =
      Pattern.compile("(?i)not support.*thinking|thinking.*not (supported|permitted)");

  /** {@code maxOutput} is null if the model's limit is not known. */
  public static MessagesWire of(
      String model, int window, @Nullable Integer maxOutput, boolean thinks) {
    int maxTokens =
        maxOutput == null
            ? Math.min(USUAL_OUTPUT_TOKENS, window / 4)
            : Math.min(maxOutput, window / 2);
    return new MessagesWire(
        model, Math.max(1, maxTokens), thinks ? Thinking.ADAPTIVE : Thinking.NONE);
  }

  @Override
  public String path() {
    return "/v1/messages";
  }

  @Override
  public Encoder encoder() {
    return new MessagesEncoder(this);
  }

  @Override
  public ModelServer.EventSink decoder(ResponseDraft draft) {
    return new MessagesDecoder(draft);
  }

  @Override
  public Wire adaptedTo(String complaint) {
    Matcher limit = OUTPUT_LIMIT.matcher(complaint);
    if (limit.find()) {
      return new MessagesWire(
          model, Math.min(maxTokens, Integer.parseInt(limit.group(1))), thinking);
    } else if (complaint.contains("thinking.type.disabled")) {
      return this; // The model always thinks, so it is the effort that has to change.
    } else if (complaint.contains("adaptive")) {
      return thinking == Thinking.ADAPTIVE
          ? new MessagesWire(model, maxTokens, Thinking.BUDGET)
          : this;
    }
    return NO_THINKING.matcher(complaint).find()
        ? new MessagesWire(model, maxTokens, Thinking.NONE)
        : this;
  }
}
