package dev.midturn.tool.mcp;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import dev.midturn.tool.process.ProcessLauncher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What a session's MCP servers add to each turn: tools, and their part of the system prompt. */
public final class McpServers implements Toolbox {
  private static final int MAX_INSTRUCTION_CHARS = 32 * 1024;

  private final List<McpSupervisor> servers = new ArrayList<>();
  private final LongResults longResults = new LongResults();

  /** Starts them all, side by side. */
  public McpServers(List<ServerSettings> configured, ProcessLauncher launcher) {
    for (ServerSettings server : configured) {
      servers.add(new McpSupervisor(server, launcher));
    }
  }

  @Override
  public Equipment equip(Consumer<String> notices, AbortSignal abort) {
    servers.forEach(McpSupervisor::refresh);
    StringBuilder instructions = new StringBuilder();
    List<Tool> tools = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (McpSupervisor server : servers) {
      McpSupervisor.Ready ready = server.await(notices, abort).orElse(null);
      if (ready == null) {
        instructions.append(
            "\nThe MCP server \"%s\" is not available in this turn. If the task needs its tools, say so.\n"
                .formatted(server.name()));
        continue;
      }
      instructions.append(section(server, ready.instructions(), notices));
      for (ToolListing.Offer offer : ready.listing().tools()) {
        tools.add(new McpTool(server, offer, longResults, names));
      }
    }
    if (!tools.isEmpty()) {
      tools.add(longResults);
    }
    return new Equipment(instructions.toString(), tools);
  }

  /** Waits until the server at {@code index} of the list has connected, and counts its tools. */
  public int countTools(int index) throws ToolException {
    return servers.get(index).probe().tools().size();
  }

  @Override
  public void close() {
    servers.forEach(McpSupervisor::close);
  }

  private static String section(
      McpSupervisor server, String instructions, Consumer<String> notices) {
    if (instructions.isBlank()) {
      return "";
    } else if (instructions.length() > MAX_INSTRUCTION_CHARS) {
      server.tell("has over 32 KiB of instructions. The model is given their start.", notices);
    }
    return "\nHow to use the MCP server \"%s\", in its own words:\n\n%s\n"
        .formatted(server.name(), Excerpt.abbreviate(instructions, MAX_INSTRUCTION_CHARS));
  }
}
