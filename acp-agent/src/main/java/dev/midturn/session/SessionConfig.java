package dev.midturn.session;

import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Notifier;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a host runs its sessions.
 *
 * @param steerTiming that of the steers that people type
 * @param permissionTimeout after which an unanswered question is denied; null to wait for ever
 * @param localTerminal whether all that is sent in this process was typed by the user at its
 *     terminal
 */
public record SessionConfig(
    ApprovalPolicy approval,
    Budgets budgets,
    Limits limits,
    Timing steerTiming,
    @Nullable Duration permissionTimeout,
    boolean localTerminal,
    Notifier notifier) {
  public static final SessionConfig DEFAULT =
      new SessionConfig(ApprovalPolicy.AUTO, Budgets.DEFAULT, Limits.DEFAULT, null);

  public SessionConfig(
      ApprovalPolicy approval,
      Budgets budgets,
      Limits limits,
      @Nullable Duration permissionTimeout) {
    this(approval, budgets, limits, Timing.HOLD, permissionTimeout, false, Notifier.NONE);
  }

  public SessionConfig atLocalTerminal() {
    return new SessionConfig(
        approval, budgets, limits, steerTiming, permissionTimeout, true, notifier);
  }

  public SessionConfig withApproval(ApprovalPolicy policy) {
    return new SessionConfig(
        policy, budgets, limits, steerTiming, permissionTimeout, localTerminal, notifier);
  }

  public SessionConfig withPermissionTimeout(Duration timeout) {
    return new SessionConfig(
        approval, budgets, limits, steerTiming, timeout, localTerminal, notifier);
  }
}
