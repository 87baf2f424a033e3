package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import java.util.Set;

/** A tool of an MCP server. What it does is unknown, so it asks as a command does. */
final class McpTool implements Tool {
  /** OpenAI's limit, less room for a number that tells equal names apart. */
  private static final int MAX_NAME_CHARS = 60;

  private static final int MAX_DESCRIPTION_CHARS = 16_000;

  private final McpSupervisor server;
  private final String remoteName;
  private final LongResults longResults;
  private final Spec spec;

  /** Takes a name that is not in {@code taken}, and adds it there. */
  McpTool(
      McpSupervisor server, ToolListing.Offer offer, LongResults longResults, Set<String> taken) {
    this.server = server;
    this.remoteName = offer.name();
    this.longResults = longResults;
    this.spec =
        new Spec(
            freeName("mcp__" + Excerpt.start(server.name(), 20) + "__" + remoteName, taken),
            Excerpt.abbreviate(requireNonNullElse(offer.description(), ""), MAX_DESCRIPTION_CHARS),
            offer.schema(),
            Effect.EXECUTE);
  }

  @Override
  public Spec spec() {
    return spec;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) {
    String title = server.name() + ": " + remoteName;
    return new Action(
        Preview.titled(title, ToolKind.OTHER).quoting(arguments),
        title + " with any arguments",
        title,
        context -> longResults.firstPart(server.call(remoteName, arguments, abort).toOutput()));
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
