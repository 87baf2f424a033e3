package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creating, opening and listing sessions. */
public interface Sessions {
  record New(
      String cwd,
      @Nullable List<McpServer> mcpServers,
      @Nullable List<String> additionalDirectories) {
    public New(String cwd, @Nullable List<McpServer> mcpServers) {
      this(cwd, mcpServers, null);
    }
  }

  record Created(
      SessionId sessionId, @Nullable List<ConfigOption> configOptions, @Nullable Modes modes) {
    public Created(SessionId sessionId, @Nullable List<ConfigOption> configOptions) {
      this(sessionId, configOptions, null);
    }
  }

  record Open(
      SessionId sessionId,
      String cwd,
      @Nullable List<McpServer> mcpServers,
      @Nullable List<String> additionalDirectories,
      @SerializedName("_meta") JournalPosition.@Nullable Meta meta) {
    public Open(SessionId sessionId, String cwd, @Nullable List<McpServer> mcpServers) {
      this(sessionId, cwd, mcpServers, null, null);
    }
  }

  record Opened(@Nullable List<ConfigOption> configOptions, @Nullable Modes modes) {}

  record Rename(SessionId sessionId, String title) {}

  /** The title as the agent has stored it. */
  record Title(String title) {}

  record Query(@Nullable String cwd, @Nullable String cursor) {}

  record Page(List<Info> sessions, @Nullable String nextCursor) {}

  /** {@code updatedAt} is ISO 8601. */
  record Info(
      SessionId sessionId,
      String cwd,
      @Nullable String title,
      @Nullable String updatedAt,
      @SerializedName("_meta") @Nullable InfoMeta meta) {
    /** Whether only {@code midturn run} has had it open. */
    public boolean isHeadless() {
      return meta != null
          && meta.midturn() != null
          && Boolean.TRUE.equals(meta.midturn().headless());
    }
  }

  record InfoMeta(@Nullable Origin midturn) {}

  record Origin(@Nullable Boolean headless) {}
}
