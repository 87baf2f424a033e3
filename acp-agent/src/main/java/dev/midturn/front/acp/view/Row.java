package dev.midturn.front.acp.view;

import com.google.gson.JsonElement;
import dev.midturn.inbox.Child;
import dev.midturn.port.Tool;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.ToolRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tool-call row, or a change to one: what is null then stays as it is. */
public record Row(
    ToolCallId id,
    @Nullable String title,
    @Nullable String name,
    @Nullable ToolKind kind,
    @Nullable Status status,
    @Nullable List<ToolCallContent> content,
    @Nullable List<Location> locations,
    @Nullable JsonElement rawInput,
    @Nullable Integer job,
    @Nullable SessionId child) {
  public enum Status {
    /** The model is still writing the call. */
    WRITING,
    PENDING,
    IN_PROGRESS,
    COMPLETED,
    FAILED,
    CANCELLED,
    /** It has neither run nor failed. If it is released, it gets a new row. */
    HELD
  }

  static Row ofChild(ToolCallId id, String title, Child child, @Nullable Integer job) {
    return new Row(id, title, null, null, null, null, null, null, job, child.id());
  }

  /** A change of only the status, the content, or both. */
  static Row changed(
      ToolCallId id, @Nullable Status status, @Nullable List<ToolCallContent> content) {
    return new Row(id, null, null, null, status, content, null, null, null, null);
  }

  static Row proposing(ToolRow call) {
    Tool.Preview preview = call.preview();
    return new Row(
        call.id(),
        preview.title(),
        call.name(),
        preview.kind(),
        Status.PENDING,
        preview.content(),
        preview.locations(),
        Json.parse(call.arguments()),
        null,
        null);
  }

  /** A new row that stands for no tool. */
  public static Row plain(
      ToolCallId id, String title, Status status, List<ToolCallContent> content) {
    return new Row(id, title, null, ToolKind.OTHER, status, content, null, null, null, null);
  }

  public static Row retitled(ToolCallId id, String title, @Nullable Status status) {
    return new Row(id, title, null, null, status, null, null, null, null, null);
  }

  public SessionUpdate.@Nullable RowMeta meta() {
    Boolean held = status == Status.HELD ? true : null;
    Boolean writing = status == Status.WRITING ? true : null;
    return held == null && writing == null && job == null && child == null
        ? null
        : new SessionUpdate.RowMeta(new SessionUpdate.RowState(held, job, writing, child));
  }
}
