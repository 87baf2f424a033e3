package dev.midturn.model.request;

import dev.midturn.port.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The tools that a model is offered, with schemas that it accepts, and the names of those over its
 * limit.
 */
record OfferedTools(List<Tool.Spec> specs, List<String> overLimit) {
  private static final String MCP_PREFIX = "mcp__";
  private static final Pattern BLAMED =
      Pattern.compile(
          "(?i)schema for (?:function|tool) '([\\w-]+)'|(?:function_declarations\\[|tools[.\\[](?!\\d+]\\.function_decl))(\\d{1,5})");

  /** Over the limit, the last MCP tools are left out. Built-in tools always stay. */
  static OfferedTools of(List<Tool.Spec> all, Restrictions restrictions) {
    long room = restrictions.maxTools() - all.stream().filter(spec -> !isMcp(spec.name())).count();
    List<Tool.Spec> specs = new ArrayList<>();
    List<String> overLimit = new ArrayList<>();
    for (Tool.Spec spec : all) {
      if (restrictions.refused().contains(new Restrictions.Refused.Tool(spec.name()))) {
        continue;
      }
      if (isMcp(spec.name()) && room-- <= 0) {
        overLimit.add(spec.name());
      } else {
        String schema = ToolSchemas.mend(spec.parameters());
        specs.add(new Tool.Spec(spec.name(), spec.description(), schema, spec.effect()));
      }
    }
    return new OfferedTools(specs, overLimit);
  }

  /** The MCP tool that a server's error names, by name or by its index in the list. */
  @Nullable String blamedBy(String complaint) {
    Matcher blamed = BLAMED.matcher(complaint);
    if (!blamed.find()) {
      return null;
    }
    String name = blamed.group(1);
    if (name == null) {
      int index = Integer.parseInt(blamed.group(2));
      name = index < specs.size() ? specs.get(index).name() : "";
    }
    return isMcp(name) ? name : null;
  }

  private static boolean isMcp(String name) {
    return name.startsWith(MCP_PREFIX);
  }
}
