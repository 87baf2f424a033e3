package dev.midturn.port;

/** Instructions for one kind of task, which the model gets only when they are used. */
public interface Skill {
  /** One word, which is also its slash command. */
  String name();

  String description();

  /** What the model is told when the user types its slash command. */
  String instructions();
}
