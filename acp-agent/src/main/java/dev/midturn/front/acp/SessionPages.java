package dev.midturn.front.acp;

import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.SessionHost;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code session/list}. A cursor is a position, so a page never repeats a session. */
final class SessionPages {
  private static final int SIZE = 50;
  private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})-(\\d+_\\d+)");

  private SessionPages() {}

  static Sessions.Page page(SessionHost host, Scope scope, Sessions.Query query) {
    String cwd = query.cwd();
    Path folder =
        scope instanceof Scope.Served served
            ? served.workspace()
            : cwd == null ? null : Folders.absolute(cwd, "cwd");
    List<StoredSession> found = host.list(folder, position(query.cursor()), SIZE + 1);
    // The client knows its folder by its own name for it, which may be a link or on another
    // machine.
    List<Sessions.Info> sessions =
        found.stream()
            .limit(SIZE)
            .map(
                stored ->
                    new Sessions.Info(
                        stored.id(),
                        cwd == null ? stored.workspace().toString() : cwd,
                        stored.title(),
                        stored.updatedAt().toString(),
                        stored.headless()
                            ? new Sessions.InfoMeta(new Sessions.Origin(true))
                            : null))
            .toList();
    return new Sessions.Page(
        sessions, found.size() > SIZE ? cursor(found.get(SIZE - 1).position()) : null);
  }

  private static String cursor(StoredSession.Position position) {
    return position.updatedAt().toEpochMilli() + "-" + position.id();
  }

  private static StoredSession.@Nullable Position position(@Nullable String cursor) {
    if (cursor == null) {
      return null;
    }
    Matcher parts = CURSOR.matcher(cursor);
    if (!parts.matches()) {
      throw RpcException.invalidParams("params.cursor must be the nextCursor of an earlier page");
    }
    return new StoredSession.Position(
        Instant.ofEpochMilli(Long.parseLong(parts.group(1))), new SessionId(parts.group(2)));
  }
}
