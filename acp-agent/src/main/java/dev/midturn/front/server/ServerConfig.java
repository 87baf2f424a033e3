package dev.midturn.front.server;

import dev.midturn.front.shared.Token;
import dev.midturn.port.ApprovalPolicy;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What a server offers, where, and to whom.
 *
 * @param workspace a real path
 * @param permissionTimeout after which an unanswered question is denied, in a turn that zcoder's or
 *     tansr's routes started
 * @param idleLimit how long a session that nobody uses stays open
 */
public record ServerConfig(
    Path workspace,
    Address address,
    Token token,
    ApprovalPolicy approval,
    Duration permissionTimeout,
    Duration idleLimit) {
  /** How often a quiet stream or socket is written to. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(15);

  public static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  static final Duration PERMISSION_TIMEOUT = Duration.ofMinutes(5);

  public ServerConfig(Path workspace, Address address, Token token, ApprovalPolicy approval) {
    this(workspace, address, token, approval, PERMISSION_TIMEOUT, IDLE_LIMIT);
  }
}
