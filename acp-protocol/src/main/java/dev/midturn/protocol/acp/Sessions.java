package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Fallback;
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
      @SerializedName("_meta") @Nullable OpenMeta meta) {
    public Open(SessionId sessionId, String cwd, @Nullable List<McpServer> mcpServers) {
      this(sessionId, cwd, mcpServers, null, null);
    }
  }

  /** What midturn adds to a request that opens a session, in either version of ACP. */
  record OpenMeta(@Nullable OpenOptions midturn) {
    /** If another process has the session open, join it as a guest and do not fail. */
    public static final OpenMeta JOIN = new OpenMeta(new OpenOptions(null, true));

    /** Brings all that has happened since the {@link JournalPosition} {@code seq}. */
    public static OpenMeta after(long seq) {
      return new OpenMeta(new OpenOptions(seq, null));
    }
  }

  record OpenOptions(@Nullable Long seq, @Nullable Boolean join) {
    public OpenOptions {
      if (seq != null && seq < 0) {
        throw new IllegalArgumentException("seq must be 0 or more");
      }
    }
  }

  record Opened(
      @Nullable List<ConfigOption> configOptions,
      @Nullable Modes modes,
      @SerializedName("_meta") @Nullable OpenedMeta meta) {}

  /** What midturn adds to the answer, in either version of ACP. */
  record OpenedMeta(@Nullable Role midturn) {
    public static final OpenedMeta GUEST = new OpenedMeta(new Role(true));

    public static boolean isGuest(@Nullable OpenedMeta meta) {
      return meta != null && meta.midturn() != null && Boolean.TRUE.equals(meta.midturn().guest());
    }
  }

  /** {@code guest} if the agent has joined the session, and does not own it. */
  record Role(@Nullable Boolean guest) {}

  record Rename(SessionId sessionId, String title) {}

  /** The title as the agent has stored it. */
  record Title(String title) {}

  record Query(
      @Nullable String cwd,
      @Nullable String cursor,
      @SerializedName("_meta") @Nullable QueryMeta meta) {
    public Query(@Nullable String cwd, @Nullable String cursor) {
      this(cwd, cursor, null);
    }

    /** The same page, in which each session whose messages hold {@code phrase} has an excerpt. */
    public Query searchingFor(String phrase) {
      return new Query(cwd, cursor, new QueryMeta(new Search(phrase)));
    }

    /** Blank if there is no search. */
    public String phrase() {
      return meta == null || meta.midturn() == null ? "" : meta.midturn().search();
    }
  }

  record QueryMeta(@Nullable Search midturn) {}

  record Search(String search) {}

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

    public @Nullable String excerpt() {
      return meta == null || meta.midturn() == null ? null : meta.midturn().excerpt();
    }
  }

  record InfoMeta(@Nullable Standing midturn) {}

  /**
   * How a session stands.
   *
   * @param owned whether a living process has it open
   * @param cost in US dollars, if its model has a price
   * @param excerpt the words around the phrase that was searched for
   */
  record Standing(
      @Nullable Boolean headless,
      @Nullable State state,
      @Nullable Boolean owned,
      @Nullable Double cost,
      @Nullable String excerpt) {}

  enum State {
    @Fallback
    IDLE,
    RUNNING,
    /** A question is open. */
    WAITING
  }
}
