package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.v2.UpdateV2;
import org.jspecify.annotations.Nullable;

/**
 * Announces a child session on its parent, or says how it now stands, in either version of ACP. The
 * child's own updates and questions then come under {@link #sessionId}.
 */
public interface ChildUpdate {
  SessionId sessionId();

  @Nullable String title();

  @Nullable State state();

  @Nullable Meta meta();

  /** With {@code cancel}, the client may send {@code session/cancel} for the child. */
  record Capabilities(@Nullable Empty cancel) {}

  /** When its work has ended, it is idle and has a {@code stopReason}. */
  record State(
      UpdateV2.Activity state,
      UpdateV2.@Nullable StopReason stopReason,
      UpdateV2.@Nullable Problem error) {}

  record Meta(@Nullable Progress midturn) {}

  /**
   * What midturn adds.
   *
   * @param activity a few words on what it is doing; empty once it has ended
   * @param tokens what it and its own children have used
   * @param cost the same in US dollars, if the price is known
   */
  record Progress(String activity, long tokens, @Nullable Double cost) {}
}
