package dev.midturn.conformance.bench;

import static dev.midturn.conformance.bench.Experiment.CANCEL;
import static dev.midturn.conformance.bench.Experiment.FILES;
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
import static dev.midturn.conformance.bench.Quantity.CHECKPOINTS_LARGE;
import static dev.midturn.conformance.bench.Quantity.CHECKPOINTS_SMALL;
import static dev.midturn.conformance.bench.Quantity.FIRST_TOKEN;
import static dev.midturn.conformance.bench.Quantity.INITIALIZE;
import static dev.midturn.conformance.bench.Quantity.LOAD_LONG;
import static dev.midturn.conformance.bench.Quantity.LOAD_SHORT;
import static dev.midturn.conformance.bench.Quantity.MEMORY;
import static dev.midturn.conformance.bench.Quantity.NEXT_REQUEST;
import static dev.midturn.conformance.bench.Quantity.NEXT_REQUEST_LONG;
import static dev.midturn.conformance.bench.Quantity.NOW_COMMAND;
import static dev.midturn.conformance.bench.Quantity.NOW_STREAM;
import static dev.midturn.conformance.bench.Quantity.RELAY;
import static dev.midturn.conformance.bench.Quantity.RIPGREP_PATTERN;
import static dev.midturn.conformance.bench.Quantity.RIPGREP_WORD;
import static dev.midturn.conformance.bench.Quantity.SEARCH_PATTERN;
import static dev.midturn.conformance.bench.Quantity.SEARCH_WORD;
import static dev.midturn.conformance.bench.Quantity.SERVE_ACKNOWLEDGE;
import static dev.midturn.conformance.bench.Quantity.SERVE_LOST;
import static dev.midturn.conformance.bench.Quantity.SERVE_MEMORY;
import static dev.midturn.conformance.bench.Quantity.SHELL_STEER;
import static dev.midturn.conformance.bench.Quantity.STATUS_LARGE;
import static dev.midturn.conformance.bench.Quantity.STATUS_SMALL;

import java.util.List;

/** A line of the table: a percentile of one quantity, and midturn's target for it. */
record Row(Experiment experiment, String label, Quantity quantity, int percentile, Goal goal) {
  /** What midturn's figure must not exceed. */
  sealed interface Goal {}

  record Limit(int limit) implements Goal {}

  /** A multiple of the better of Codex's and pi's figures. */
  record OfPeers(double limit) implements Goal {}

  /** A multiple of Codex's figure, where pi does less: it has no sandbox, and stores no steer. */
  record OfCodex(double limit) implements Goal {}

  /** A multiple of another quantity that was measured beside it. */
  record OfOwn(double limit, Quantity quantity, String name) implements Goal {}

  static final List<Row> ALL =
      List.of(
          new Row(START, "start to initialize answer", INITIALIZE, 50, new OfPeers(1.75)),
          new Row(START, "start to first streamed token", FIRST_TOKEN, 50, new OfPeers(1.6)),
          new Row(START, "memory after one turn", MEMORY, 50, new OfPeers(0.65)),
          new Row(
              START,
              "`midturn steer` from a shell",
              SHELL_STEER,
              50,
              new OfOwn(1.5, INITIALIZE, "initialize")),
          new Row(
              Experiment.TYPING,
              "Enter, a second after the start, to the request",
              Quantity.ENTER,
              50,
              new OfPeers(0.5)),
          new Row(
              Experiment.COMMAND,
              "a trivial command, 1,000 files",
              Quantity.COMMAND_SMALL,
              50,
              new OfCodex(0.5)),
          new Row(
              Experiment.COMMAND,
              "a trivial command, 50,000 files",
              Quantity.COMMAND_LARGE,
              50,
              new OfCodex(1)),
          new Row(
              Experiment.COMMAND,
              "the first of them, 1,000 files",
              Quantity.FIRST_COMMAND_SMALL,
              50,
              new OfCodex(1)),
          new Row(
              Experiment.COMMAND,
              "the first of them, 50,000 files",
              Quantity.FIRST_COMMAND_LARGE,
              50,
              new OfCodex(1)),
          new Row(STEER, "steer acknowledged, p50", ACKNOWLEDGE, 50, new OfCodex(0.85)),
          new Row(STEER, "steer acknowledged, p99", ACKNOWLEDGE, 99, new OfPeers(1.2)),
          new Row(
              STEER, "end of a response to the next request", NEXT_REQUEST, 50, new OfPeers(0.5)),
          new Row(STREAM, "20,000 deltas relayed", RELAY, 50, new OfPeers(0.5)),
          new Row(CANCEL, "cancel during a stream", CANCEL_STREAM, 50, new Limit(50)),
          new Row(CANCEL, "cancel during a command", CANCEL_COMMAND, 50, new Limit(50)),
          new Row(
              CANCEL,
              "`now` steer to the next request, in a stream",
              NOW_STREAM,
              50,
              new OfOwn(2, CANCEL_STREAM, "cancel")),
          new Row(
              CANCEL,
              "`now` steer to the next request, in a command",
              NOW_COMMAND,
              50,
              new OfOwn(2, CANCEL_COMMAND, "cancel")),
          new Row(
              FILES,
              "search of 50,000 files for a word",
              SEARCH_WORD,
              50,
              new OfOwn(1.5, RIPGREP_WORD, "ripgrep")),
          new Row(
              FILES,
              "search of 50,000 files for any pattern",
              SEARCH_PATTERN,
              50,
              new OfOwn(3, RIPGREP_PATTERN, "ripgrep")),
          new Row(
              FILES,
              "checkpoints of a step, 5,000 files",
              CHECKPOINTS_SMALL,
              50,
              new OfOwn(3, STATUS_SMALL, "git status")),
          new Row(
              FILES,
              "checkpoints of a step, 50,000 files",
              CHECKPOINTS_LARGE,
              50,
              new OfOwn(3, STATUS_LARGE, "git status")),
          waitAmong100000("first command, called at once", Quantity.FIRST_COMMAND_AT_ONCE),
          waitAmong100000("first command, called after 2 s", Quantity.FIRST_COMMAND_LATER),
          waitAmong100000("second command", Quantity.SECOND_COMMAND),
          new Row(
              FILES,
              "first snapshot, 100,000 files",
              Quantity.SNAPSHOT_SIZE,
              50,
              new OfOwn(0.1, Quantity.GIT_SIZE, ".git")),
          grown(
              "next request at 10,000 messages",
              NEXT_REQUEST_LONG,
              10,
              Quantity.NEXT_REQUEST_SHORT),
          grown("acknowledgement at 10,000 messages", ACKNOWLEDGE_LONG, 1.5, ACKNOWLEDGE_SHORT),
          grown("load at 10,000 messages", LOAD_LONG, 12, LOAD_SHORT),
          new Row(Experiment.GUEST, "a guest joins", Quantity.GUEST_JOIN, 50, new Limit(100)),
          new Row(
              Experiment.GUEST,
              "a guest's steer to its receipt, p99",
              Quantity.GUEST_RECEIPT,
              99,
              new Limit(100)),
          new Row(
              Experiment.GUEST,
              "a delta to a guest, p99",
              Quantity.GUEST_DELTA,
              99,
              new Limit(100)),
          new Row(
              Experiment.TREE, "the first child's start", Quantity.FIRST_CHILD, 50, new Limit(20)),
          new Row(
              Experiment.TREE, "a later child's start", Quantity.LATER_CHILD, 50, new Limit(20)),
          new Row(
              Experiment.TREE,
              "memory of eight idle children",
              Quantity.TREE_MEMORY,
              50,
              new Limit(20)),
          new Row(
              Experiment.TREE,
              "a steer to eight children acknowledged",
              Quantity.TREE_RECEIPT,
              50,
              new OfOwn(2, Quantity.PLAIN_RECEIPT, "a plain steer")),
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

  private static Row waitAmong100000(String label, Quantity quantity) {
    return new Row(
        FILES,
        label + ", 100,000 files",
        quantity,
        50,
        new OfOwn(3, Quantity.STATUS_HUGE, "git status"));
  }

  private static Row grown(String label, Quantity quantity, double limit, Quantity shorter) {
    return new Row(HISTORY, label, quantity, 50, new OfOwn(limit, shorter, "at 1,000"));
  }
}
