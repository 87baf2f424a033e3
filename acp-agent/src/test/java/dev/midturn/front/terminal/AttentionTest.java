package dev.midturn.front.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Key;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AttentionTest {
  private final AtomicInteger bells = new AtomicInteger();
  private final Attention attention = new Attention(bells::incrementAndGet);

  private void keyPressed(Duration ago) {
    attention.keyPressed(new Key(Key.Action.ENTER, "", System.nanoTime() - ago.toNanos()));
  }

  @Test
  void aQuestionAndAnEndingEachRingOnce() {
    keyPressed(Duration.ofMinutes(1));
    attention.follow(true, true);
    attention.follow(true, true);
    assertThat(attention.windowTitle("x")).isEqualTo("● Needs you · midturn · x");
    attention.follow(true, false);
    attention.follow(false, false);
    attention.follow(false, false);

    assertThat(bells).hasValue(2);
    assertThat(attention.windowTitle("x")).isEqualTo("✓ Finished · midturn · x");
    keyPressed(Duration.ZERO);
    assertThat(attention.windowTitle("x")).isEqualTo("midturn · x");
  }

  @Test
  void anEndingDoesNotRingForSomebodyWhoIsTyping() {
    attention.follow(true, false);
    keyPressed(Duration.ZERO);
    attention.follow(false, false);

    assertThat(bells).hasValue(0);
  }
}
