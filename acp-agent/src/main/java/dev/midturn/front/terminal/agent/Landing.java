package dev.midturn.front.terminal.agent;

/** When an input that waits will reach the conversation. */
public enum Landing {
  NOW("now"),
  HOLDING("before the next change"),
  AFTER_STEP("after this step"),
  AFTER_TASK("when the task is done"),
  AFTER_COMMAND("after the ! command"),
  BACKLOG("as a task of its own"),
  PARKED("on /queue resume");

  private final String words;

  Landing(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }

  /** Whether it is that of a steer which the running task will get, but not at once. */
  public boolean canBeHurried() {
    return this == HOLDING || this == AFTER_STEP;
  }
}
