package dev.midturn.protocol.v2;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creating and resuming sessions. */
public interface SessionsV2 {
  record New(
      String cwd,
      @Nullable List<McpServerV2> mcpServers,
      @Nullable List<String> additionalDirectories) {
    public static New in(String cwd) {
      return new New(cwd, null, null);
    }
  }

  record Created(
      SessionId sessionId,
      @Nullable List<OptionV2> configOptions,
      @Nullable List<CommandV2> availableCommands) {}

  record Resume(
      SessionId sessionId,
      String cwd,
      @Nullable List<McpServerV2> mcpServers,
      @Nullable List<String> additionalDirectories,
      @Nullable ReplayFrom replayFrom,
      @SerializedName("_meta") Sessions.@Nullable OpenMeta meta) {
    /** With all of its history. */
    public static Resume replaying(SessionId sessionId, String cwd) {
      return new Resume(sessionId, cwd, null, null, new ReplayFrom.Start(), null);
    }

    /** With none of its history. */
    public static Resume of(SessionId sessionId, String cwd) {
      return new Resume(sessionId, cwd, null, null, null, null);
    }
  }

  @Tagged("type")
  sealed interface ReplayFrom {
    @Tag("start")
    record Start() implements ReplayFrom {}

    /** midturn's own: only the last {@code messages}, among which tool results count. */
    @Tag("_midturn/last")
    record Last(int messages) implements ReplayFrom {
      public Last {
        if (messages < 1) {
          throw new IllegalArgumentException("messages must be 1 or more");
        }
      }
    }
  }

  record Resumed(
      @Nullable List<OptionV2> configOptions,
      @Nullable List<CommandV2> availableCommands,
      @SerializedName("_meta") Sessions.@Nullable OpenedMeta meta) {}
}
