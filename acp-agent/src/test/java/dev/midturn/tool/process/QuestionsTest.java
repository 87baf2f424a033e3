package dev.midturn.tool.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class QuestionsTest {
  private static final Tool.Preview QUESTION = Tool.Preview.titled("Connect", ToolKind.FETCH);
  private static final Executor THREADS = work -> Daemons.start("test", work);

  private final Questions questions = new Questions();
  private final Tool.Context context = mock(Tool.Context.class);
  private final BlockingQueue<CompletableFuture<Tool.Consent>> shown = new LinkedBlockingQueue<>();
  private final AtomicBoolean wanted = new AtomicBoolean(true);
  private CompletableFuture<Tool.Consent> answer;

  @BeforeEach
  void askBeforeThereIsACall() {
    when(context.abort()).thenReturn(new AbortSignal());
    when(context.ask(any(), any(), any()))
        .thenAnswer(
            call -> {
              CompletableFuture<Tool.Consent> dialog = new CompletableFuture<>();
              shown.add(dialog);
              return call.<AbortSignal>getArgument(2).await(dialog);
            });
    answer =
        CompletableFuture.supplyAsync(
            () -> questions.ask(QUESTION, "", Duration.ofSeconds(30), wanted::get), THREADS);
  }

  @Test
  void aSteerWithdrawsTheQuestionAndTheNextCallWaitsForItsAnswer() throws Exception {
    AbortSignal steer = new AbortSignal();
    try (var first = questions.askThrough(context, steer)) {
      assertThat(shown.take()).isNotDone();
      steer.raise();
    }

    try (var second = questions.askThrough(context, new AbortSignal())) {
      var unused = shown.take().completeOnTimeout(Tool.Consent.ONCE, 50, TimeUnit.MILLISECONDS);
    }

    assertThat(answer.get()).isEqualTo(Tool.Consent.ONCE);
  }

  @Test
  void theQuestionEndsWithItsCommand() throws Exception {
    try (var call = questions.askThrough(context, new AbortSignal())) {
      assertThat(shown.take()).isNotDone();
      wanted.set(false);
    }

    assertThat(answer.get()).isEqualTo(Tool.Consent.UNANSWERED);
  }
}
