package dev.midturn.acp;

import dev.midturn.journal.Feed;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Session;

/**
 * One client's view of one session, in whichever version of ACP it speaks. Its methods are called
 * in the session's order.
 */
public interface ClientView {
  Session session();

  /** All that the client is sent about the session goes through this. */
  Feed feed();

  /** This client has drawn the prompt of {@code turn}, so it gets no echo. */
  void drew(TurnId turn);

  /** This client has drawn {@code input}, so it gets no echo. */
  void drew(InputId input);

  /** This client sent {@code input}, so it needs no row to hear of it. */
  void submitted(InputId input);
}
