package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import org.jspecify.annotations.Nullable;

/** What a client offers in {@code initialize}. Anything absent is not offered. */
public record ClientCapabilities(
    @Nullable FileSystem fs, @Nullable Auth auth, @SerializedName("_meta") @Nullable Meta meta) {
  public static final ClientCapabilities NONE = new ClientCapabilities(null, null, null);

  /** A client that offers nothing but wants {@code _midturn/queue_update}. */
  public static final ClientCapabilities QUEUE_UPDATES =
      new ClientCapabilities(null, null, new Meta(new Midturn(true)));

  public record FileSystem(@Nullable Boolean readTextFile, @Nullable Boolean writeTextFile) {}

  public record Auth(@Nullable Boolean terminal) {}

  public record Meta(@Nullable Midturn midturn) {}

  public record Midturn(@Nullable Boolean queueUpdates) {}

  public boolean readsFiles() {
    return fs != null && Boolean.TRUE.equals(fs.readTextFile());
  }

  public boolean writesFiles() {
    return fs != null && Boolean.TRUE.equals(fs.writeTextFile());
  }

  public boolean runsTerminalAuth() {
    return auth != null && Boolean.TRUE.equals(auth.terminal());
  }

  public boolean wantsQueueUpdates() {
    return meta != null
        && meta.midturn() != null
        && Boolean.TRUE.equals(meta.midturn().queueUpdates());
  }
}
