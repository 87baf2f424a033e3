package dev.midturn.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayList;
import java.util.List;

/** The input rules over plain lists: what the real session is compared with. */
final class ReferenceQueue {
  enum Place {
    WAITING,
    BACKLOG,
    PARKED,
    CONSUMED,
    DISCARDED
  }

  static final class Item {
    final Submission submission;
    final boolean shell;
    String text;
    boolean steer;
    Timing timing;
    Place place = Place.WAITING;

    Item(Submission submission) {
      this.submission = submission;
      this.text = ContentBlock.display(submission.content());
      this.shell = text.startsWith("!");
      this.timing = submission.timing();
      this.steer = !shell && submission.mode() == Mode.STEER;
    }
  }

  final List<Item> items = new ArrayList<>();
  final List<String> history = new ArrayList<>();
  final List<String> ran = new ArrayList<>();

  /** What the latest steer has held, which is all that a release without ids covers. */
  private final List<String> held = new ArrayList<>();

  boolean running;
  boolean unanswered;
  boolean allSteers = true;
  boolean allFollowUps;

  /** Where in history the messages start that the model sees as they were sent. */
  int shownFrom;

  boolean summarisable;
  private int answeredUpTo;
  private boolean steered;

  List<Item> in(Place... places) {
    return items.stream().filter(item -> List.of(places).contains(item.place)).toList();
  }

  List<Item> pending() {
    return in(Place.WAITING, Place.BACKLOG, Place.PARKED);
  }

  void prompt(String text) {
    history.add(text);
    running = true;
    unanswered = true;
    steered = false;
  }

  void modelCalledATool() {
    modelResponded();
    consume(ready(true));
  }

  void modelRanACommand(String command) {
    boolean holding = hasSteer(Timing.HOLD);
    modelCalledATool();
    (holding ? held : ran).add(command);
  }

  void modelReleased() {
    boolean holding = hasSteer(Timing.HOLD);
    List<String> released = List.copyOf(held);
    held.clear();
    modelCalledATool();
    (holding ? held : ran).addAll(released);
  }

  /** Delivers steers for as long as an urgent one waits. True if that cut a request short. */
  @CanIgnoreReturnValue
  boolean makeWay() {
    boolean cut = running && hasSteer(Timing.NOW);
    while (running && hasSteer(Timing.NOW)) {
      consume(ready(true));
    }
    return cut;
  }

  void modelAnswered() {
    modelResponded();
    if (!consume(ready(true))) {
      nextTask();
    }
  }

  /** Returns whether a turn starts. */
  boolean resume() {
    List<Item> parked = in(Place.PARKED);
    running = !parked.isEmpty() || unanswered;
    boolean starts = running;
    steered = false;
    if (!parked.isEmpty()) {
      parked.forEach(item -> item.place = Place.BACKLOG);
      nextTask();
    }
    return starts;
  }

  boolean interrupt() {
    List<Item> due = in(Place.WAITING, Place.BACKLOG);
    due.forEach(item -> item.place = Place.BACKLOG);
    nextTask();
    return !due.isEmpty();
  }

  /** A summary replaces only what the model has responded to. */
  void compact() {
    shownFrom = answeredUpTo;
    summarisable = false;
    if (running && !steered) {
      consume(ready(true));
    }
  }

  void stop() {
    held.clear();
    running = false;
    in(Place.WAITING, Place.BACKLOG)
        .forEach(
            item ->
                item.place =
                    item.submission.reading() == Submission.Reading.STRICT
                        ? Place.DISCARDED
                        : Place.PARKED);
  }

  private void modelResponded() {
    unanswered = false;
    steered = false;
    summarisable = true;
    answeredUpTo = history.size();
  }

  private boolean hasSteer(Timing atLeast) {
    return in(Place.WAITING, Place.BACKLOG).stream()
        .takeWhile(item -> !item.shell)
        .anyMatch(
            item -> item.place == Place.WAITING && item.steer && item.timing.isAtLeast(atLeast));
  }

  private void nextTask() {
    held.clear();
    List<Item> due = in(Place.WAITING, Place.BACKLOG);
    if (due.isEmpty()) {
      running = false;
    } else if (due.get(0).shell) {
      consume(due.subList(0, 1));
      nextTask();
    } else if (due.get(0).place == Place.BACKLOG) {
      consume(due.subList(0, 1));
      consume(ready(true));
    } else if (!consume(ready(true))) {
      consume(ready(false));
    }
  }

  /** The waiting steers, or follow-ups, ahead of the first command. */
  private List<Item> ready(boolean steers) {
    List<Item> ready = new ArrayList<>();
    for (Item item : in(Place.WAITING, Place.BACKLOG)) {
      if (item.shell) {
        break;
      } else if (item.place == Place.WAITING
          && item.steer == steers
          && (ready.isEmpty() || (steers ? allSteers : allFollowUps))) {
        ready.add(item);
      }
    }
    return ready;
  }

  private boolean consume(List<Item> chosen) {
    for (Item item : chosen) {
      steered = item.steer && item.place == Place.WAITING;
      item.place = Place.CONSUMED;
      held.clear();
      history.add(item.text);
      if (item.shell) {
        ran.add(item.text.substring(1));
      }
      unanswered = !item.shell;
    }
    return !chosen.isEmpty();
  }
}
