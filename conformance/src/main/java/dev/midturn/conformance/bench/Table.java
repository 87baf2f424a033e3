package dev.midturn.conformance.bench;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The figures as a Markdown table. */
record Table(Map<Subject, Samples> samples) {
  private static final String NOT_MEASURED = "not measured";

  String render(Set<Experiment> experiments) {
    List<String> heads = new ArrayList<>(List.of("measure"));
    Stream.of(Subject.values()).map(Subject::toString).forEach(heads::add);
    heads.addAll(List.of("ratio", "target", "result"));
    return line(heads)
        + line(Collections.nCopies(heads.size(), "---"))
        + experiments.stream()
            .sorted()
            .flatMap(it -> it.rows().map(row -> line(cells(it, row))))
            .collect(joining());
  }

  private List<String> cells(Experiment experiment, Quantity row) {
    List<String> cells = new ArrayList<>(List.of(row.label));
    String unit = row.unit();
    for (Subject subject : Subject.values()) {
      String otherwise =
          samples.containsKey(subject) || !experiment.suits(subject) ? "-" : NOT_MEASURED;
      cells.add(figure(subject, row).map(value -> format(value) + unit).orElse(otherwise));
    }
    double own = figure(Subject.MIDTURN, row).orElseThrow();
    if (row.goal instanceof Goal.OfPeers goal) {
      Optional<Double> best =
          Stream.of(Subject.CODEX, Subject.PI)
              .flatMap(peer -> figure(peer, row).stream())
              .min(Comparator.naturalOrder());
      cells.addAll(ratio(own, best, goal.limit(), "best peer"));
    } else if (row.goal instanceof Goal.OfCodex goal) {
      cells.addAll(ratio(own, figure(Subject.CODEX, row), goal.limit(), "Codex"));
    } else if (row.goal instanceof Goal.OfOwn goal) {
      cells.addAll(
          ratio(
              own, figure(Subject.MIDTURN, goal.quantity()), goal.limit(), goal.quantity().label));
    } else if (row.goal instanceof Goal.Limit goal) {
      cells.addAll(List.of("-", goal.limit() + unit, verdict(own, goal.limit())));
    }
    return cells;
  }

  private static List<String> ratio(double own, Optional<Double> base, double limit, String name) {
    Optional<Double> ratio = base.map(value -> own / value);
    return List.of(
        ratio.map(Table::format).orElse("-"),
        format(limit) + " x " + name,
        ratio.map(value -> verdict(value, limit)).orElse(NOT_MEASURED));
  }

  private Optional<Double> figure(Subject subject, Quantity quantity) {
    return Optional.ofNullable(samples.get(subject)).flatMap(each -> each.percentile(quantity));
  }

  private static String verdict(double value, double limit) {
    return value <= limit ? "met" : "missed";
  }

  /** Three significant digits. */
  private static String format(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
