package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Exchange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * What a person waits for who types for a second, in a repository, with a model that takes a
 * moment.
 */
record EverydayWaits(Subject subject, Stage stage, Path lasting, Samples samples) {
  private static final Duration TYPING = Duration.ofSeconds(1);
  private static final Duration THINKING = Duration.ofMillis(200);
  private static final int COMMANDS = 10;

  void firstPrompt() {
    Driver agent = startAndType(1_000);
    long entered = System.nanoTime();
    agent.prompt("start");
    samples.addSpan(Quantity.ENTER, entered, stage.model().next().arrivedNanos());
  }

  void commands() {
    commands(1_000, Quantity.FIRST_COMMAND_SMALL, Quantity.COMMAND_SMALL);
    commands(50_000, Quantity.FIRST_COMMAND_LARGE, Quantity.COMMAND_LARGE);
  }

  private void commands(int files, Quantity first, Quantity any) {
    Driver agent = startAndType(files);
    agent.prompt("run");
    Exchange step = stage.model().next();
    for (int i = 0; i < COMMANDS; i++) {
      LockSupport.parkNanos(THINKING.toNanos());
      long ended = System.nanoTime();
      step.run("echo $((6 * 7 * 1000 + " + i + "))");
      step = stage.model().next();
      assertThat(step.request().allText()).contains("4200" + i);
      samples.addSpan(any, ended, step.arrivedNanos());
      if (i == 0) {
        samples.addSpan(first, ended, step.arrivedNanos());
      }
    }
    step.say("done");
    agent.awaitTurn();
    stage.crash();
  }

  private Driver startAndType(int files) {
    Driver agent = subject.start(stage, new Repositories(stage, lasting).asGitLeavesIt(files));
    LockSupport.parkNanos(agent.process().startedNanos() + TYPING.toNanos() - System.nanoTime());
    return agent;
  }
}
