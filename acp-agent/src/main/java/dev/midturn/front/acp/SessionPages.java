package dev.midturn.front.acp;

import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.SessionHost;
import dev.midturn.session.SessionStatus;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
    List<StoredSession> page = found.subList(0, Math.min(SIZE, found.size()));
    List<SessionStatus> statuses = host.statusOf(page);
    Optional<SessionSearch> search =
        Optional.of(query.phrase().strip())
            .filter(phrase -> !phrase.isEmpty())
            .map(SessionSearch::new);
    List<Sessions.Info> sessions =
        IntStream.range(0, page.size())
            .mapToObj(
                i ->
                    info(
                        page.get(i),
                        statuses.get(i),
                        cwd,
                        search
                            .flatMap(it -> it.excerpt(host.journal(page.get(i).id())))
                            .orElse(null)))
            .toList();
    return new Sessions.Page(
        sessions, found.size() > SIZE ? cursor(found.get(SIZE - 1).position()) : null);
  }

  /** The client knows its folder as {@code cwd}, which may be a link or on another machine. */
  private static Sessions.Info info(
      StoredSession stored, SessionStatus status, @Nullable String cwd, @Nullable String excerpt) {
    return new Sessions.Info(
        stored.id(),
        cwd == null ? stored.workspace().toString() : cwd,
        stored.title(),
        stored.updatedAt().toString(),
        new Sessions.InfoMeta(
            new Sessions.Standing(
                stored.headless() ? true : null,
                Sessions.State.valueOf(status.state().name()),
                status.owned(),
                stored.spending().cost(),
                excerpt)));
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
