package dev.midturn.protocol.content;

/** One step of the agent's plan. */
public record PlanEntry(String content, Priority priority, Status status) {
  public enum Priority {
    HIGH,
    MEDIUM,
    LOW
  }

  public enum Status {
    PENDING,
    IN_PROGRESS,
    COMPLETED
  }
}
