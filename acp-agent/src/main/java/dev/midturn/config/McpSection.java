package dev.midturn.config;

import dev.midturn.protocol.content.McpServer;
import java.util.ArrayList;
import java.util.List;

/** Collects the lines under one {@code [mcp NAME]} heading. */
final class McpSection {
  static final String COMMAND = "command";
  private static final String URL = "url";
  private static final String ENV = "env";

  /**
   * The server starts in the home folder, where {@code npx} or {@code python -m} cannot pick up a
   * program from the workspace.
   */
  private static final String PREAMBLE = "export MIDTURN_WORKSPACE=\"$PWD\"; cd ~ || cd /; ";

  private final String name;
  private final String place;
  private final List<McpServer.Variable> variables = new ArrayList<>();
  private final List<McpServer.Variable> headers = new ArrayList<>();
  private final Layer values = new Layer();

  McpSection(String name, String place) {
    this.name = name;
    this.place = place;
  }

  void add(ConfigLine.Setting setting, String line) {
    String key = setting.key();
    if (!List.of(COMMAND, URL, ENV, Layer.HEADER).contains(key)) {
      throw new ConfigException(
          line
              + "an MCP server has command and env, or url and header, but no \""
              + key
              + "\". Options go above the first [heading]");
    } else if (values.get(key) != null) {
      throw new ConfigException(line + key + " is set twice; remove one");
    } else if (setting.value().isEmpty()) {
      return;
    }
    switch (key) {
      case ENV -> variables.add(variable(setting.value(), line));
      case Layer.HEADER -> {
        Header header = new Value(setting.value(), line + key).header();
        headers.add(new McpServer.Variable(header.name(), header.value()));
      }
      default -> values.put(key, setting.value(), line + key);
    }
  }

  McpServer toServer() {
    Value command = values.get(COMMAND);
    Value url = values.get(URL);
    if (command != null && url == null && headers.isEmpty()) {
      return new McpServer.Stdio(
          name, "/bin/sh", List.of("-c", PREAMBLE + command.text()), variables);
    } else if (url != null && command == null && variables.isEmpty()) {
      return new McpServer.Http(name, address(url), headers);
    }
    throw new ConfigException(
        place + "an MCP server needs either a command, with any env, or a url, with any header");
  }

  private static String address(Value url) {
    if (Placeholders.occurIn(url.text())) {
      return url.text(); // It is filled in and checked when the server is connected.
    }
    String checked = url.url().toString();
    // To an MCP server, a slash at the end is part of the address.
    return url.text().contains("://") ? url.text() : checked;
  }

  private static McpServer.Variable variable(String text, String line) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2 || !parts[0].strip().matches("[A-Za-z_][\\w.-]*")) {
      throw new ConfigException(line + "env must be NAME=VALUE");
    }
    return new McpServer.Variable(parts[0].strip(), ConfigLine.unquote(parts[1]));
  }
}
