package dev.midturn.conformance.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one agent measured, over all rounds. */
final class Samples {
  private final Map<Quantity, List<Double>> values = new EnumMap<>(Quantity.class);

  synchronized void add(Quantity quantity, double value) {
    values.computeIfAbsent(quantity, unused -> new ArrayList<>()).add(value);
  }

  void add(Quantity quantity, Duration time) {
    add(quantity, time.toNanos() / 1e6);
  }

  void addSpan(Quantity quantity, long fromNanos, long toNanos) {
    add(quantity, Duration.ofNanos(toNanos - fromNanos));
  }

  void addMemory(Quantity quantity, Child process) {
    add(quantity, megabytesOf(process));
  }

  /** The resident memory of a process and its descendants. */
  static double megabytesOf(Child process) {
    String pids =
        Stream.concat(Stream.of(process.handle()), process.handle().descendants())
            .map(each -> Long.toString(each.pid()))
            .collect(joining(","));
    try (Child ps = Child.start(new ProcessBuilder("ps", "-o", "rss=", "-p", pids))) {
      assertThat(ps.awaitEnd()).as("the status of ps").isZero();
      return ps.output().lines().mapToLong(line -> Long.parseLong(line.strip())).sum() / 1024.0;
    }
  }

  /** The nearest-rank percentile, if there are samples. */
  synchronized Optional<Double> percentile(Quantity quantity) {
    List<Double> all = values.getOrDefault(quantity, List.of());
    return all.stream()
        .sorted()
        .skip(Math.max(0, (all.size() * quantity.percentile + 99) / 100 - 1))
        .findFirst();
  }
}
