package dev.midturn.conformance.bench;

import dev.midturn.conformance.bench.Goal.Limit;
import dev.midturn.conformance.bench.Goal.OfCodex;
import dev.midturn.conformance.bench.Goal.OfOwn;
import dev.midturn.conformance.bench.Goal.OfPeers;
import org.jspecify.annotations.Nullable;

/** What the experiments record. Each that has a goal is a row of the table, in this order. */
@SuppressWarnings("ImmutableEnumChecker") // Each goal is a record of immutable parts.
enum Quantity {
  INITIALIZE("start to initialize answer", new OfPeers(1.75)),
  FIRST_TOKEN("start to first streamed token", new OfPeers(1.6)),
  MEMORY("memory after one turn", new OfPeers(0.65)),
  SHELL_STEER("`midturn steer` from a shell", new OfOwn(1.5, INITIALIZE)),
  ENTER("Enter, a second after the start, to the request", new OfPeers(0.5)),

  COMMAND_SMALL("a trivial command, 1,000 files", new OfCodex(0.5)),
  COMMAND_LARGE("a trivial command, 50,000 files", new OfCodex(1)),
  FIRST_COMMAND_SMALL("the first of them, 1,000 files", new OfCodex(1)),
  FIRST_COMMAND_LARGE("the first of them, 50,000 files", new OfCodex(1)),

  ACKNOWLEDGE("steer acknowledged, p50", new OfCodex(0.85)),
  ACKNOWLEDGE_P99("steer acknowledged, p99", 99, new OfPeers(1.2)),
  NEXT_REQUEST("end of a response to the next request", new OfPeers(0.5)),
  RELAY("20,000 deltas relayed", new OfPeers(0.5)),

  CANCEL_STREAM("cancel during a stream", new Limit(50)),
  CANCEL_COMMAND("cancel during a command", new Limit(50)),
  NOW_STREAM("`now` steer to the next request, in a stream", new OfOwn(2, CANCEL_STREAM)),
  NOW_COMMAND("`now` steer to the next request, in a command", new OfOwn(2, CANCEL_COMMAND)),

  RIPGREP_WORD("ripgrep"),
  RIPGREP_PATTERN("ripgrep"),
  SEARCH_WORD("search of 50,000 files for a word", new OfOwn(1.5, RIPGREP_WORD)),
  SEARCH_PATTERN("search of 50,000 files for any pattern", new OfOwn(3, RIPGREP_PATTERN)),

  STATUS_SMALL("git status"),
  STATUS_LARGE("git status"),
  STATUS_HUGE("git status"),
  GIT_SIZE(".git"),
  CHECKPOINTS_SMALL("checkpoints of a step, 5,000 files", new OfOwn(3, STATUS_SMALL)),
  CHECKPOINTS_LARGE("checkpoints of a step, 50,000 files", new OfOwn(3, STATUS_LARGE)),
  FIRST_COMMAND_AT_ONCE("first command, called at once, 100,000 files", new OfOwn(3, STATUS_HUGE)),
  FIRST_COMMAND_LATER("first command, called after 2 s, 100,000 files", new OfOwn(3, STATUS_HUGE)),
  SECOND_COMMAND("second command, 100,000 files", new OfOwn(3, STATUS_HUGE)),
  SNAPSHOT_SIZE("first snapshot, 100,000 files", new OfOwn(0.1, GIT_SIZE)),

  NEXT_REQUEST_SHORT("at 1,000"),
  ACKNOWLEDGE_SHORT("at 1,000"),
  LOAD_SHORT("at 1,000"),
  NEXT_REQUEST_LONG("next request at 10,000 messages", new OfOwn(10, NEXT_REQUEST_SHORT)),
  ACKNOWLEDGE_LONG("acknowledgement at 10,000 messages", new OfOwn(1.5, ACKNOWLEDGE_SHORT)),
  LOAD_LONG("load at 10,000 messages", new OfOwn(12, LOAD_SHORT)),

  GUEST_JOIN("a guest joins", new Limit(100)),
  GUEST_RECEIPT("a guest's steer to its receipt, p99", 99, new Limit(100)),
  GUEST_DELTA("a delta to a guest, p99", 99, new Limit(100)),

  PLAIN_RECEIPT("a plain steer"),
  FIRST_CHILD("the first child's start", new Limit(20)),
  LATER_CHILD("a later child's start", new Limit(20)),
  TREE_MEMORY("memory of eight idle children", new Limit(20)),
  TREE_RECEIPT("a steer to eight children acknowledged", new OfOwn(2, PLAIN_RECEIPT)),

  SERVE_LOST("serve, 200 sessions: steers lost, worst round", 100, new Limit(0)),
  SERVE_ACKNOWLEDGE("serve, 200 sessions: acknowledgement, p99", 99, new Limit(50)),
  SERVE_MEMORY("serve, 200 sessions: memory", new Limit(400));

  final String label;
  final int percentile;
  final @Nullable Goal goal;

  /** One that others are only held against. */
  Quantity(String label) {
    this(label, null);
  }

  Quantity(String label, @Nullable Goal goal) {
    this(label, 50, goal);
  }

  Quantity(String label, int percentile, @Nullable Goal goal) {
    this.label = label;
    this.percentile = percentile;
    this.goal = goal;
  }

  String unit() {
    return switch (this) {
      case MEMORY, TREE_MEMORY, SERVE_MEMORY, SNAPSHOT_SIZE, GIT_SIZE -> " MB";
      case SERVE_LOST -> "";
      default -> " ms";
    };
  }
}
