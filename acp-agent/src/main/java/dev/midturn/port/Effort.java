package dev.midturn.port;

/** How hard a model is asked to think. */
public enum Effort {
  LOW,
  MEDIUM,
  HIGH
}
