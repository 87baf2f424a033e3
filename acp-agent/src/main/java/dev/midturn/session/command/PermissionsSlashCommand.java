package dev.midturn.session.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Grants;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.session.state.Approvals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** {@code /permissions}: lists and revokes what the user has answered "always" to. */
final class PermissionsSlashCommand {
  private static final int MAX_SHOWN_CHARS = 200;

  /** {@code name} is what {@code revoke} takes besides its number. */
  private record Permission(String name, String description, Revocation revocation) {}

  @FunctionalInterface
  private interface Revocation {
    void run() throws IOException;
  }

  private final Approvals approvals;
  private final Toolbox toolbox;

  PermissionsSlashCommand(Approvals approvals, Toolbox toolbox) {
    this.approvals = approvals;
    this.toolbox = toolbox;
  }

  String run(String arguments) {
    List<Permission> all = permissions();
    String[] words = arguments.split("\\s+", 2);
    if (arguments.isEmpty()) {
      return all.isEmpty() ? "Nothing is always allowed." : "Always allowed:\n" + listing(all, all);
    } else if (words.length != 2 || !words[0].equals("revoke")) {
      return "Use `/permissions`, `/permissions revoke NUMBER` or `/permissions revoke all`.";
    }
    List<Permission> chosen =
        all.stream()
            .filter(
                it ->
                    List.of("all", it.name(), String.valueOf(all.indexOf(it) + 1))
                        .contains(words[1]))
            .toList();
    try {
      for (Permission permission : chosen) {
        permission.revocation().run();
      }
    } catch (IOException e) {
      return "Not revoked: " + e;
    }
    return chosen.isEmpty()
        ? "There is no such permission. `/permissions` lists them."
        : "Revoked:\n" + listing(chosen, all);
  }

  private List<Permission> permissions() {
    List<Permission> all = new ArrayList<>();
    Grants remembered = toolbox.grants();
    for (String prefix : remembered.list()) {
      all.add(
          new Permission(
              prefix, prefix + " … (in this workspace)", () -> remembered.revoke(prefix)));
    }
    for (Approvals.Grant grant : approvals.grants()) {
      String what = grant.tool().equals(Tool.SHELL) ? grant.scopeKey() : grant.scope();
      all.add(
          new Permission(
              what,
              Excerpt.firstLine(what, MAX_SHOWN_CHARS) + " (in this session)",
              () -> approvals.revoke(grant)));
    }
    return all;
  }

  private static String listing(List<Permission> shown, List<Permission> all) {
    return Markdown.fenced(
        shown.stream()
            .map(it -> (all.indexOf(it) + 1) + "  " + it.description())
            .collect(joining("\n")));
  }
}
