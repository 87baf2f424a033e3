package dev.midturn.front.server;

import dev.midturn.front.shared.Token;
import dev.midturn.port.ApprovalPolicy;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a server offers, where, and to whom.
 *
 * @param workspace a real path
 * @param port 0 for any free one
 * @param permissionTimeout after which an unanswered question is denied, in a turn that zcoder's or
 *     tansr's routes started
 * @param idleLimit how long a session that nobody uses stays open
 */
public record ServerConfig(
    Path workspace,
    InetAddress host,
    int port,
    @Nullable SSLContext tls,
    Token token,
    ApprovalPolicy approval,
    Duration permissionTimeout,
    Duration idleLimit,
    String version) {
  /** How often a quiet stream or socket is written to. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(15);

  public static final Duration IDLE_LIMIT = Duration.ofMinutes(10);
  public static final Duration PERMISSION_TIMEOUT = Duration.ofMinutes(5);
}
