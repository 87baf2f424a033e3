package dev.midturn.front.acp.v2;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.acp.ConfigOptions;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.acp.view.Row;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.v2.CommandV2;
import dev.midturn.protocol.v2.OptionV2;
import dev.midturn.protocol.v2.ToolContentV2;
import dev.midturn.protocol.v2.UpdateV2;
import dev.midturn.session.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Options, commands, rows and endings as version 2 has them. */
final class V2Shapes {
  private V2Shapes() {}

  static List<OptionV2> options(Options options, Scope scope) {
    return ConfigOptions.selectors(options, scope).stream()
        .<OptionV2>map(
            it ->
                new OptionV2.Select(
                    it.id(),
                    it.name(),
                    it.description(),
                    it.category(),
                    it.currentValue(),
                    it.options()))
        .toList();
  }

  static List<CommandV2> commands(List<SessionUpdate.Command> commands) {
    return commands.stream()
        .<CommandV2>map(
            it ->
                new CommandV2.Command(
                    it.name(),
                    it.description(),
                    it.input() == null ? null : new CommandV2.Input("text", it.input().hint())))
        .toList();
  }

  static UpdateV2.ToolCall row(Row row) {
    return new UpdateV2.ToolCall(
        row.id(),
        row.title(),
        row.name(),
        row.kind(),
        row.status() == null ? null : status(row.status()),
        content(row),
        row.locations(),
        row.rawInput(),
        capabilities(row),
        row.meta());
  }

  static @Nullable List<ToolContentV2> content(Row row) {
    return row.content() == null
        ? null
        : row.content().stream().map(content -> content(content, row)).toList();
  }

  /** Only a job can be cancelled by itself. */
  private static UpdateV2.@Nullable ToolCapabilities capabilities(Row row) {
    return row.job() == null ? null : new UpdateV2.ToolCapabilities(new Empty());
  }

  /** A held row is over, since a call that is released gets a new one. */
  private static UpdateV2.ToolStatus status(Row.Status status) {
    return switch (status) {
      case WRITING, PENDING -> UpdateV2.ToolStatus.PENDING;
      case IN_PROGRESS -> UpdateV2.ToolStatus.IN_PROGRESS;
      case COMPLETED -> UpdateV2.ToolStatus.COMPLETED;
      case FAILED -> UpdateV2.ToolStatus.FAILED;
      case CANCELLED, HELD -> UpdateV2.ToolStatus.CANCELLED;
    };
  }

  private static ToolContentV2 content(ToolCallContent content, Row row) {
    if (content instanceof ToolCallContent.Diff diff) {
      Integer line =
          requireNonNullElse(row.locations(), List.<Location>of()).stream()
              .filter(location -> location.path().equals(diff.path()))
              .findFirst()
              .map(Location::line)
              .orElse(null);
      return new ToolContentV2.Diff(
          List.of(
              new ToolContentV2.Change(
                  diff.oldText() == null
                      ? ToolContentV2.Operation.ADD
                      : ToolContentV2.Operation.MODIFY,
                  diff.path())),
          diff.newText().equals(requireNonNullElse(diff.oldText(), ""))
              ? null
              : new ToolContentV2.Patch("git_patch", GitPatch.of(diff, line)));
    } else if (content instanceof ToolCallContent.SessionLink link) {
      return new ToolContentV2.SessionLink(link.sessionId());
    }
    return new ToolContentV2.Content(((ToolCallContent.Content) content).content());
  }
}
