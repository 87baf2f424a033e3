package dev.midturn.session;

/** The user's answer to a permission question. */
public enum Decision {
  ALLOW_ONCE,
  /**
   * Also allows what the question's scope covers: a command's prefix for good, all else while the
   * session stays open.
   */
  ALLOW_ALWAYS,
  DENY
}
