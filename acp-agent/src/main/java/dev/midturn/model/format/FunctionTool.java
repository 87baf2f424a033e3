package dev.midturn.model.format;

import dev.midturn.port.Tool;
import dev.midturn.protocol.json.Verbatim;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tool as OpenAI-style servers and Ollama are told of it. */
public record FunctionTool(String type, Definition function) {
  public record Definition(String name, String description, Verbatim parameters) {}

  /** Null if there are none, because some servers refuse an empty list. */
  public static @Nullable List<FunctionTool> of(List<Tool.Spec> specs) {
    List<FunctionTool> tools = new ArrayList<>();
    for (Tool.Spec spec : specs) {
      Definition function =
          new Definition(spec.name(), spec.description(), new Verbatim(spec.parameters()));
      tools.add(new FunctionTool("function", function));
    }
    return tools.isEmpty() ? null : tools;
  }
}
