package dev.midturn.front.terminal;

import dev.midturn.front.terminal.screen.Key;
import java.time.Duration;

/** Tells a user who is looking elsewhere that midturn needs them or has finished. */
final class Attention {
  /** A user who pressed a key this recently is still there, and needs no bell when a turn ends. */
  private static final Duration PRESENCE = Duration.ofSeconds(3);

  enum Phase {
    IDLE(""),
    WORKING("Working · "),
    ASKING("● Needs you · "),
    FINISHED("✓ Finished · ");

    private final String prefix;

    Phase(String prefix) {
      this.prefix = prefix;
    }
  }

  private final Runnable bell;
  private Phase phase = Phase.IDLE;
  private long lastKeyAt = System.nanoTime();

  Attention(Runnable bell) {
    this.bell = bell;
  }

  void keyPressed(Key key) {
    lastKeyAt = key.nanos();
    if (phase == Phase.FINISHED) {
      phase = Phase.IDLE;
    }
  }

  /** Called before each frame. */
  void follow(boolean running, boolean asking) {
    if (asking) {
      if (phase != Phase.ASKING) {
        bell.run();
      }
      phase = Phase.ASKING;
    } else if (running) {
      phase = Phase.WORKING;
    } else if (phase == Phase.WORKING || phase == Phase.ASKING) {
      phase = Phase.FINISHED;
      if (System.nanoTime() - lastKeyAt > PRESENCE.toNanos()) {
        bell.run();
      }
    }
  }

  /** The state comes first, since a tab shows only the start. */
  String windowTitle(String subject) {
    return phase.prefix + "midturn · " + subject;
  }
}
