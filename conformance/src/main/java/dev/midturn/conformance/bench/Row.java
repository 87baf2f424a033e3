package dev.midturn.conformance.bench;

import static dev.midturn.conformance.bench.Experiment.CANCEL;
import static dev.midturn.conformance.bench.Experiment.HISTORY;
import static dev.midturn.conformance.bench.Experiment.SERVE;
import static dev.midturn.conformance.bench.Experiment.START;
import static dev.midturn.conformance.bench.Experiment.STEER;
import static dev.midturn.conformance.bench.Experiment.STREAM;
import static dev.midturn.conformance.bench.Quantity.ACKNOWLEDGE;
import static dev.midturn.conformance.bench.Quantity.ACKNOWLEDGE_LONG;
import static dev.midturn.conformance.bench.Quantity.ACKNOWLEDGE_SHORT;
import static dev.midturn.conformance.bench.Quantity.CANCEL_COMMAND;
import static dev.midturn.conformance.bench.Quantity.CANCEL_STREAM;
import static dev.midturn.conformance.bench.Quantity.FIRST_TOKEN;
import static dev.midturn.conformance.bench.Quantity.INITIALIZE;
import static dev.midturn.conformance.bench.Quantity.LOAD_LONG;
import static dev.midturn.conformance.bench.Quantity.LOAD_SHORT;
import static dev.midturn.conformance.bench.Quantity.MEMORY;
import static dev.midturn.conformance.bench.Quantity.NEXT_REQUEST;
import static dev.midturn.conformance.bench.Quantity.RELAY;
import static dev.midturn.conformance.bench.Quantity.SERVE_ACKNOWLEDGE;
import static dev.midturn.conformance.bench.Quantity.SERVE_LOST;
import static dev.midturn.conformance.bench.Quantity.SERVE_MEMORY;

import java.util.List;

/** A line of the table: a percentile of one quantity, and midturn's target for it. */
record Row(Experiment experiment, String label, Quantity quantity, int percentile, Goal goal) {
  /** What midturn's figure must not exceed. */
  sealed interface Goal {}

  record Limit(int limit) implements Goal {}

  /** A multiple of another figure: a peer's, or midturn's own for another quantity. */
  record Ratio(double limit, Subject subject, Quantity quantity, String name) implements Goal {}

  static final List<Row> ALL =
      List.of(
          beside(START, "start to initialize answer", INITIALIZE, 50, 0.8, Subject.PI_ACP),
          beside(START, "start to first streamed token", FIRST_TOKEN, 50, 0.8, Subject.PI),
          beside(START, "memory after one turn", MEMORY, 50, 0.65, Subject.PI),
          beside(STEER, "steer acknowledged, p50", ACKNOWLEDGE, 50, 3, Subject.PI),
          beside(STEER, "steer acknowledged, p99", ACKNOWLEDGE, 99, 1, Subject.PI),
          beside(STEER, "end of a response to the next request", NEXT_REQUEST, 50, 0.8, Subject.PI),
          beside(STREAM, "20,000 deltas relayed", RELAY, 50, 0.6, Subject.PI),
          new Row(CANCEL, "cancel during a stream", CANCEL_STREAM, 50, new Limit(50)),
          new Row(CANCEL, "cancel during a command", CANCEL_COMMAND, 50, new Limit(50)),
          grown("acknowledgement at 10,000 messages", ACKNOWLEDGE_LONG, 1.5, ACKNOWLEDGE_SHORT),
          grown("load at 10,000 messages", LOAD_LONG, 12, LOAD_SHORT),
          new Row(
              SERVE,
              "serve, 200 sessions: steers lost, worst round",
              SERVE_LOST,
              100,
              new Limit(0)),
          new Row(
              SERVE,
              "serve, 200 sessions: acknowledgement, p99",
              SERVE_ACKNOWLEDGE,
              99,
              new Limit(50)),
          new Row(SERVE, "serve, 200 sessions: memory", SERVE_MEMORY, 50, new Limit(400)));

  private static Row beside(
      Experiment experiment,
      String label,
      Quantity quantity,
      int percentile,
      double limit,
      Subject peer) {
    return new Row(
        experiment, label, quantity, percentile, new Ratio(limit, peer, quantity, peer.toString()));
  }

  private static Row grown(String label, Quantity quantity, double limit, Quantity shorter) {
    return new Row(
        HISTORY, label, quantity, 50, new Ratio(limit, Subject.MIDTURN, shorter, "at 1,000"));
  }
}
