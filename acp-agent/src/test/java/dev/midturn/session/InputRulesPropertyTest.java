package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.Edit;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Preferences.Pace;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Submission.Reading;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.ReferenceQueue.Item;
import dev.midturn.session.ReferenceQueue.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Random things that users, models and crashes do, against a real session and store. */
class InputRulesPropertyTest {
  enum Kind {
    PROMPT,
    STEER,
    FOLLOW_UP,
    STRICT,
    SHELL,
    RETRY,
    EDIT,
    MOVE,
    DROP,
    CLEAR,
    PACE,
    ANSWER,
    CALL,
    RUN,
    RELEASE,
    INTERRUPT,
    CANCEL,
    FAILURE,
    OVERFLOW,
    COMPACT,
    RESTART,
    RESUME
  }

  record Action(Kind kind, int pick) {}

  @Provide
  Arbitrary<List<Action>> actions() {
    Arbitrary<Kind> kinds =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Kind.class)),
            Tuple.of(
                2,
                Arbitraries.of(
                    Kind.PROMPT,
                    Kind.STEER,
                    Kind.STEER,
                    Kind.FOLLOW_UP,
                    Kind.SHELL,
                    Kind.ANSWER,
                    Kind.CALL,
                    Kind.RUN,
                    Kind.RUN,
                    Kind.RELEASE,
                    Kind.OVERFLOW,
                    Kind.RESUME)));
    return Combinators.combine(kinds, Arbitraries.integers().between(0, 99))
        .as(Action::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(60);
  }

  @Property(tries = 120, seed = "20261231")
  void everyAcceptedInputIsInHistoryOnceOrPendingOrDiscardedAndInTheRightOrder(
      @ForAll("actions") List<Action> actions) throws IOException {
    try (Run run = new Run(Files.createTempDirectory(Path.of("target"), "rules"))) {
      for (Action action : actions) {
        run.perform(action);
        run.makeWay();
        run.compare();
      }
    }
  }

  private static final class Run implements AutoCloseable {
    private final Path folder;
    private final ReferenceQueue expected = new ReferenceQueue();
    private final List<String> commandsBeforeRestart = new ArrayList<>();
    private Rig rig;
    private Rig.Asked asked;
    private int count;

    Run(Path folder) {
      this.folder = folder;
      this.rig = new Rig(folder);
    }

    void perform(Action action) {
      Session session = rig.session;
      String text = "m" + ++count;
      Optional<Item> picked =
          expected.items.isEmpty()
              ? Optional.empty()
              : Optional.of(expected.items.get(action.pick() % expected.items.size()));
      switch (action.kind()) {
        case PROMPT ->
            whenIdle(
                () -> session.send(text),
                () -> {
                  expected.prompt(text);
                  return true;
                });
        case RESUME -> whenIdle(() -> session.send("/queue resume"), expected::resume);
        case STEER -> submit(Mode.STEER, text, Reading.TYPED, timing(action));
        case FOLLOW_UP -> submit(Mode.FOLLOW_UP, text, Reading.TYPED, timing(action));
        case STRICT -> submit(Mode.STEER, text, Reading.STRICT, Timing.AFTER_BATCH);
        case SHELL -> submit(Mode.STEER, "!" + text, Reading.TYPED, timing(action));
        case RETRY -> picked.ifPresent(this::retry);
        case EDIT -> pendingOne(action).ifPresent(item -> edit(item, text, timing(action)));
        case MOVE -> pendingOne(action).ifPresent(this::moveToFront);
        case RUN -> whenRunning(() -> asked.run(text), () -> expected.modelRanACommand(text));
        case RELEASE -> whenRunning(() -> asked.call("run_held", "{}"), expected::modelReleased);
        case DROP -> picked.ifPresent(this::drop);
        case CLEAR -> {
          assertThat(session.clear().inputs())
              .map(Input::text)
              .isEqualTo(texts(expected.pending()));
          expected.pending().forEach(item -> item.place = Place.DISCARDED);
        }
        case PACE -> {
          expected.allSteers = action.pick() % 2 == 0;
          expected.allFollowUps = action.pick() % 4 < 2;
          session.prefer(
              it ->
                  it.withSteering(pace(expected.allSteers))
                      .withFollowUp(pace(expected.allFollowUps)));
        }
        case ANSWER -> whenRunning(() -> asked.say("answer"), expected::modelAnswered);
        case CALL -> whenRunning(() -> asked.call("look", "{}"), expected::modelCalledATool);
        case FAILURE -> whenRunning(() -> asked.fail(ModelException.Kind.OTHER), expected::stop);
        case OVERFLOW ->
            whenRunning(this::overflow, expected.summarisable ? expected::compact : expected::stop);
        case COMPACT -> whenIdle(() -> session.send("/compact"), this::finishCompacting);
        case CANCEL -> whenRunning(session::cancel, expected::stop);
        case INTERRUPT ->
            whenRunning(
                () -> assertThat(session.interrupt(true, null)).isEqualTo(expected.interrupt()),
                () -> {});
        case RESTART -> {
          rig.crash();
          commandsBeforeRestart.addAll(rig.commandsRun);
          rig =
              new Rig(
                  folder,
                  session.id(),
                  SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL),
                  UnaryOperator.identity());
          expected.stop();
        }
      }
    }

    void compare() {
      assertThat(rig.replayed()).isEqualTo(expected.history).doesNotHaveDuplicates();
      InputQueue queue = rig.session.queue();
      assertThat(queue.openTurn() != null).isEqualTo(expected.running);
      assertThat(queue.inputs()).map(Input::text).isEqualTo(texts(expected.pending()));
      assertThat(queue.inputs())
          .filteredOn(Input::isParked)
          .map(Input::text)
          .isEqualTo(texts(expected.in(Place.PARKED)));
      assertThat(Stream.concat(commandsBeforeRestart.stream(), rig.commandsRun.stream()))
          .isEqualTo(expected.ran.stream().map(Rig::argumentsOf).toList());
      if (expected.running) {
        assertThat(asked.shape())
            .filteredOn(text -> text.matches("m\\d+"))
            .isEqualTo(
                expected.history.stream()
                    .skip(expected.shownFrom)
                    .filter(text -> !text.startsWith("!"))
                    .toList());
      }
    }

    @Override
    public void close() {
      expected.items.forEach(
          item ->
              assertThat(rig.session.receipt(item.submission.id()).orElseThrow().state())
                  .isEqualTo(state(item)));
      rig.close();
    }

    private void overflow() {
      asked.fail(ModelException.Kind.CONTEXT_OVERFLOW);
      if (expected.summarisable) {
        rig.asked().say("a summary");
      }
    }

    private boolean finishCompacting() {
      if (expected.summarisable) {
        rig.asked().say("a summary");
        expected.compact();
      }
      return true;
    }

    private void whenIdle(Runnable send, BooleanSupplier startsATurn) {
      if (expected.running) {
        assertRefused(send::run, Refusal.Reason.TURN_IN_PROGRESS);
        return;
      }
      send.run();
      if (startsATurn.getAsBoolean()) {
        awaitPause();
      }
    }

    private void whenRunning(Runnable real, Runnable reference) {
      if (expected.running) {
        real.run();
        reference.run();
        awaitPause();
      }
    }

    void makeWay() {
      if (expected.makeWay()) {
        awaitPause();
      }
    }

    private Optional<Item> pendingOne(Action action) {
      List<Item> pending = expected.pending();
      return pending.isEmpty()
          ? Optional.empty()
          : Optional.of(pending.get(action.pick() % pending.size()));
    }

    private void edit(Item item, String text, Timing timing) {
      item.text = item.shell ? "!" + text : text;
      item.steer = !item.shell && !item.steer;
      item.timing = timing;
      rig.session.edit(
          editOf(item)
              .withText(item.text)
              .withMode(item.steer ? Mode.STEER : Mode.FOLLOW_UP)
              .withTiming(timing));
    }

    private void moveToFront(Item item) {
      rig.session.edit(editOf(item).movedBefore(expected.pending().get(0).submission.id()));
      expected.items.remove(item);
      expected.items.add(0, item);
    }

    private Edit editOf(Item item) {
      return Edit.of(rig.session.receipt(item.submission.id()).orElseThrow());
    }

    private static Timing timing(Action action) {
      return List.of(Timing.AFTER_BATCH, Timing.HOLD, Timing.HOLD, Timing.AFTER_BATCH, Timing.NOW)
          .get(action.pick() % 5);
    }

    private void awaitPause() {
      expected.makeWay();
      if (expected.running) {
        asked = rig.asked();
      } else {
        assertThat(rig.ended().reason()).isNotEqualTo(EndReason.INTERNAL_ERROR);
      }
    }

    private void submit(Mode mode, String text, Reading reading, Timing timing) {
      Submission submission =
          new Submission(
              new InputId("i" + count), null, mode, ContentBlock.text(text), reading, timing);
      if (expected.running) {
        expected.items.add(new Item(submission));
        assertThat(rig.session.submit(submission).ordinal()).isEqualTo(expected.items.size());
      } else {
        assertRefused(() -> rig.session.submit(submission), Refusal.Reason.TURN_CLOSED);
      }
    }

    private void retry(Item item) {
      Submission same = item.submission;
      assertThat(rig.session.submit(same).state()).isEqualTo(state(item));
      assertRefused(
          () ->
              rig.session.submit(
                  new Submission(
                      same.id(),
                      null,
                      same.mode(),
                      ContentBlock.text(item.text + " "),
                      same.reading())),
          Refusal.Reason.INPUT_CONFLICT);
    }

    private void drop(Item item) {
      if (item.place == Place.CONSUMED) {
        assertRefused(
            () -> rig.session.drop(item.submission.id()), Refusal.Reason.ALREADY_CONSUMED);
      } else {
        item.place = Place.DISCARDED;
        assertThat(rig.session.drop(item.submission.id()).state()).isEqualTo(Input.State.DISCARDED);
      }
    }

    private static void assertRefused(ThrowingCallable call, Refusal.Reason reason) {
      assertThatThrownBy(call)
          .isInstanceOfSatisfying(
              Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }

    private static Input.State state(Item item) {
      return switch (item.place) {
        case WAITING, BACKLOG, PARKED -> Input.State.ACCEPTED;
        case CONSUMED -> Input.State.CONSUMED;
        case DISCARDED -> Input.State.DISCARDED;
      };
    }

    private static Pace pace(boolean all) {
      return all ? Pace.ALL : Pace.ONE_AT_A_TIME;
    }

    private static List<String> texts(List<Item> items) {
      return items.stream().map(item -> item.text).toList();
    }
  }
}
