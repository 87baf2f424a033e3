package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.rpc.Empty;
import org.jspecify.annotations.Nullable;

/** What a client offers in {@code initialize}. Anything absent is not offered. */
public record ClientCapabilities(
    @Nullable FileSystem fs,
    @Nullable Auth auth,
    @Nullable Updates session,
    @Nullable Questions elicitation,
    @Nullable Empty subagents,
    @SerializedName("_meta") @Nullable Meta meta) {
  public static final ClientCapabilities NONE = new ClientCapabilities(null, null, null);

  /** A client that offers nothing but wants {@code _midturn/queue_update}. */
  public static final ClientCapabilities QUEUE_UPDATES =
      new ClientCapabilities(null, null, new Meta(new Midturn(true)));

  /** A client that takes none of the optional {@link Updates}. */
  public ClientCapabilities(@Nullable FileSystem fs, @Nullable Auth auth, @Nullable Meta meta) {
    this(fs, auth, null, meta);
  }

  /** A client that shows neither forms nor child sessions. */
  public ClientCapabilities(
      @Nullable FileSystem fs,
      @Nullable Auth auth,
      @Nullable Updates session,
      @Nullable Meta meta) {
    this(fs, auth, session, null, null, meta);
  }

  /**
   * The same client, which also takes {@link SessionUpdate.Subagent} and its children's updates.
   */
  public ClientCapabilities withChildren() {
    return new ClientCapabilities(fs, auth, session, elicitation, new Empty(), meta);
  }

  /** The modes of {@link Elicitation} that the client has. */
  public record Questions(@Nullable Empty form) {}

  /** The kinds of update that are sent only to a client that names them. */
  public record Updates(@Nullable Empty notices, @Nullable Empty compaction) {}

  public record FileSystem(@Nullable Boolean readTextFile, @Nullable Boolean writeTextFile) {}

  public record Auth(@Nullable Boolean terminal) {}

  /** {@code terminalAuth} is how clients offered {@link Auth#terminal} before ACP had it. */
  public record Meta(
      @Nullable Midturn midturn, @SerializedName("terminal-auth") @Nullable Boolean terminalAuth) {
    public Meta(Midturn midturn) {
      this(midturn, null);
    }
  }

  public record Midturn(@Nullable Boolean queueUpdates) {}

  public boolean readsFiles() {
    return fs != null && Boolean.TRUE.equals(fs.readTextFile());
  }

  public boolean writesFiles() {
    return fs != null && Boolean.TRUE.equals(fs.writeTextFile());
  }

  public boolean runsTerminalAuth() {
    return (auth != null && Boolean.TRUE.equals(auth.terminal())) || wantsAuthCommand();
  }

  /** Whether it takes the whole command line of a terminal sign-in from the method's meta. */
  public boolean wantsAuthCommand() {
    return meta != null && Boolean.TRUE.equals(meta.terminalAuth());
  }

  public boolean showsForms() {
    return elicitation != null && elicitation.form() != null;
  }

  public boolean showsChildren() {
    return subagents != null;
  }

  public boolean takesNotices() {
    return session != null && session.notices() != null;
  }

  public boolean takesCompaction() {
    return session != null && session.compaction() != null;
  }

  public boolean wantsQueueUpdates() {
    return meta != null
        && meta.midturn() != null
        && Boolean.TRUE.equals(meta.midturn().queueUpdates());
  }
}
