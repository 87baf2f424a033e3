package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.json.Json;
import dev.midturn.tool.OutputLimit;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A tool of an MCP server. What it does is unknown, so it asks as a command does. */
final class McpTool implements Tool {
  /** OpenAI's limit, less room for a number that tells equal names apart. */
  private static final int MAX_NAME_CHARS = 60;

  private static final int MAX_DESCRIPTION_CHARS = 4000;

  private final McpConnection connection;
  private final String server;
  private final String remoteName;
  private final Spec spec;

  McpTool(McpConnection connection, String server, McpSchema.Tool tool, Set<String> taken) {
    this.connection = connection;
    this.server = server;
    this.remoteName = tool.name();
    String description = requireNonNullElse(tool.description(), "");
    // OpenAI refuses the whole request if one schema lacks these.
    Map<String, Object> schema = new LinkedHashMap<>(tool.inputSchema());
    schema.putIfAbsent("type", "object");
    schema.putIfAbsent("properties", Map.of());
    this.spec =
        new Spec(
            freeName("mcp__" + Excerpt.start(server, 20) + "__" + remoteName, taken),
            Excerpt.abbreviate(description, MAX_DESCRIPTION_CHARS),
            Json.write(schema),
            Effect.EXECUTE);
  }

  @Override
  public Spec spec() {
    return spec;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) {
    String title = server + ": " + remoteName;
    return new Action(
        new Preview(
            title,
            ToolKind.OTHER,
            List.of(),
            List.of(ToolCallContent.text(Markdown.fenced(arguments)))),
        title + " with any arguments",
        title,
        progress -> output(connection.call(remoteName, arguments, abort)));
  }

  private static Output output(McpSchema.CallToolResult result) {
    String text = result.content().stream().map(McpTool::text).collect(joining("\n"));
    if (text.isEmpty()) {
      text =
          result.structuredContent() == null
              ? "[No output.]"
              : Json.write(result.structuredContent());
    }
    return new Output(
        Excerpt.ends(text, OutputLimit.CHARS), requireNonNullElse(result.isError(), false), null);
  }

  private static String text(McpSchema.Content content) {
    if (content instanceof McpSchema.TextContent text) {
      return text.text();
    } else if (content instanceof McpSchema.ResourceLink link) {
      return "[" + link.name() + "](" + link.uri() + ")";
    } else if (content instanceof McpSchema.EmbeddedResource embedded
        && embedded.resource() instanceof McpSchema.TextResourceContents resource) {
      return resource.text();
    }
    return "[" + content.type() + " content, which cannot be shown here]";
  }

  private static String freeName(String wanted, Set<String> taken) {
    String base = Excerpt.start(wanted.replaceAll("[^\\w-]", "_"), MAX_NAME_CHARS);
    String name = base;
    for (int number = 2; !taken.add(name); number++) {
      name = base + "_" + number;
    }
    return name;
  }
}
