package dev.midturn.front.acp.view;

import dev.midturn.concurrent.SerialQueues;
import dev.midturn.front.acp.Peer;
import dev.midturn.front.acp.Scope;
import dev.midturn.session.SessionHost;
import java.util.function.Function;

/**
 * One client, and all that its views of sessions need.
 *
 * @param wording makes the updates of its version of ACP
 */
public record Viewer(
    Peer peer,
    Scope scope,
    SessionHost host,
    SerialQueues requests,
    Function<Bookmark, Updates> wording) {}
