package dev.midturn.model.format;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices a tool call that arrives as text, because the server could not parse what a small model
 * wrote. Such a response would otherwise end the task as a success with nothing done.
 */
public final class CallsInText {
  private static final String NOT_RUN =
      "You wrote this call as text in your answer, so it was not run. Make it again as a real tool call.";

  /** The starts of calls in the chat templates of Qwen, Hermes, GLM, Llama and Mistral. */
  private static final Pattern MARKUP =
      Pattern.compile(
          "(?m)(?:^[ \\t]*+<function=|(?<!`)<tool_call>\\s*+(?:<function=|\\{\\s*+\"name\"\\s*+:\\s*+\")?"
              + "|(?<!`)\\[TOOL_CALLS]\\s*+(?:\\[\\s*+\\{\\s*+\"name\"\\s*+:\\s*+\")?)([\\w-]++)");

  /** An answer that is nothing but a call's JSON, perhaps in a code block. */
  private static final Pattern BARE_JSON =
      Pattern.compile(
          "\\A\\s*+(?:```\\w*+\\s*+)?\\{\\s*+\"name\"\\s*+:\\s*+\"([\\w-]++)\"\\s*+,\\s*+\"(?:arguments|parameters)\""
              + "(?s:.*)}\\s*+(?:```\\s*+)?\\z");

  private static final Pattern CODE_BLOCK = Pattern.compile("(?s)```.*?```");

  private CallsInText() {}

  /**
   * Turns such a call into one that fails, so that the model hears of it and tries again.
   *
   * @throws ModelException if the model has done the same in its two previous responses
   */
  public static Model.Response check(Model.Request request, Model.Response response)
      throws ModelException {
    Message.Assistant message = response.message();
    String tool =
        message.calls().isEmpty() && response.finish() == Model.Finish.COMPLETE
            ? toolNamedIn(message.text(), request)
            : null;
    if (tool == null) {
      return response;
    } else if (failuresInARow(request.messages()) >= 2) {
      throw new ModelException(
          ModelException.Kind.OTHER,
          "The model keeps writing its tool calls as text, so they were not run. Check that its server parses tool calls for this model, or choose another model.");
    }
    List<Message.Part> parts = new ArrayList<>(message.parts());
    parts.add(new Message.Call(CallIds.random(), tool, "{}", NOT_RUN));
    return new Model.Response(
        new Message.Assistant(List.copyOf(parts), message.author()),
        response.finish(),
        response.usage());
  }

  private static @Nullable String toolNamedIn(String text, Model.Request request) {
    return Stream.of(
            BARE_JSON.matcher(text), MARKUP.matcher(CODE_BLOCK.matcher(text).replaceAll("")))
        .flatMap(Matcher::results)
        .map(call -> call.group(1))
        .filter(name -> request.tools().stream().anyMatch(tool -> tool.name().equals(name)))
        .findFirst()
        .orElse(null);
  }

  private static int failuresInARow(List<Message> messages) {
    int count = 0;
    for (Message message : messages) {
      if (message instanceof Message.Assistant response) {
        boolean failed = response.calls().stream().anyMatch(call -> NOT_RUN.equals(call.defect()));
        count = failed ? count + 1 : 0;
      }
    }
    return count;
  }
}
