package dev.midturn.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.AbortSignal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class GitTest {
  /** With a pool of one thread, which two cores give, Java 17 does not use the pool at all. */
  @Test
  void gitAnswersWhileAScanHasAllThreadsOfTheCommonPool() throws Exception {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2",
                "-cp",
                System.getProperty("java.class.path"),
                WithABusyPool.class.getName())
            .start();
    try {
      assertThat(java.waitFor(30, TimeUnit.SECONDS)).as("it has ended").isTrue();
      assertThat(java.inputReader(UTF_8).readLine()).isEqualTo("late");
    } finally {
      java.destroyForcibly();
    }
  }

  static final class WithABusyPool {
    public static void main(String[] arguments) throws Exception {
      Object scan = new Object();
      CountDownLatch busy = new CountDownLatch(ForkJoinPool.getCommonPoolParallelism());
      synchronized (scan) {
        for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism(); i++) {
          ForkJoinPool.commonPool()
              .execute(
                  () -> {
                    busy.countDown();
                    synchronized (scan) {
                      scan.notifyAll();
                    }
                  });
        }
        busy.await();

        Git git = new Git(Path.of("."), List.of(), Map.of("PATH", System.getenv("PATH")));
        System.out.print(
            git.run(new AbortSignal(), "", 100, "-c", "alias.late=!echo late", "late").output());
      }
    }
  }
}
