package dev.midturn.session;

/** The user's answer to a permission question. */
public enum Decision {
  ALLOW_ONCE,
  /** Also allows what the question's scope covers, for as long as the session stays open. */
  ALLOW_ALWAYS,
  DENY
}
