package dev.midturn.session.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Grants;
import dev.midturn.port.Markdown;
import dev.midturn.port.SandboxPermissions.Entry;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.session.state.Approvals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** {@code /permissions}: lists and revokes what is always allowed, and allows a host. */
record PermissionsSlashCommand(Approvals approvals, Toolbox toolbox) {
  private static final int MAX_SHOWN_CHARS = 200;

  String run(String arguments) {
    List<Entry> all = permissions();
    String[] words = arguments.split("\\s+", 2);
    if (arguments.isEmpty()) {
      return all.isEmpty() ? "Nothing is always allowed." : "Always allowed:\n" + listing(all, all);
    } else if (words.length == 2 && words[0].equals("allow")) {
      return allowHost(words[1]);
    } else if (words.length != 2 || !words[0].equals("revoke")) {
      return "Use `/permissions`, `/permissions allow HOST`, `/permissions revoke NUMBER` or `/permissions revoke all`.";
    }
    List<Entry> chosen =
        all.stream()
            .filter(
                it ->
                    List.of("all", it.name(), String.valueOf(all.indexOf(it) + 1))
                        .contains(words[1]))
            .toList();
    return chosen.isEmpty()
        ? "There is no such permission. `/permissions` lists them."
        : revoke(chosen, all);
  }

  private static String revoke(List<Entry> chosen, List<Entry> all) {
    List<Entry> revoked = new ArrayList<>();
    List<String> report = new ArrayList<>();
    for (Entry permission : chosen) {
      try {
        permission.revocation().run();
        revoked.add(permission);
      } catch (IOException e) {
        report.add("Not revoked: " + e.getMessage());
      }
    }
    if (!revoked.isEmpty()) {
      report.add(0, "Revoked:\n" + listing(revoked, all));
    }
    return String.join("\n", report);
  }

  private String allowHost(String host) {
    try {
      toolbox.sandboxPermissions().allowHost(host);
      return "Commands in this workspace may now reach " + host + ".";
    } catch (IOException e) {
      return "Not allowed: " + e.getMessage();
    }
  }

  private List<Entry> permissions() {
    List<Entry> all = new ArrayList<>();
    Grants remembered = toolbox.grants();
    for (String prefix : remembered.list()) {
      all.add(
          new Entry(prefix, prefix + " … (in this workspace)", () -> remembered.revoke(prefix)));
    }
    all.addAll(toolbox.sandboxPermissions().list());
    for (Approvals.Grant grant : approvals.grants()) {
      String what = grant.tool().equals(Tool.SHELL) ? grant.scopeKey() : grant.scope();
      all.add(
          new Entry(
              what,
              Excerpt.firstLine(what, MAX_SHOWN_CHARS) + " (in this session)",
              () -> approvals.revoke(grant)));
    }
    return all;
  }

  private static String listing(List<Entry> shown, List<Entry> all) {
    return Markdown.fenced(
        shown.stream()
            .map(it -> (all.indexOf(it) + 1) + "  " + it.description())
            .collect(joining("\n")));
  }
}
