package dev.midturn.session;

import static dev.midturn.session.TreeRig.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.support.Wait;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;

/**
 * Random things that users, models and crashes do to a tree of agents. The agents run side by side,
 * so a seed fixes the actions but not who gets them; the rules must hold whoever does.
 */
class TreeRulesPropertyTest {
  private static final SessionConfig CONFIG =
      new SessionConfig(
          ApprovalPolicy.ALL, new Budgets(10_000, null, null, null), Limits.DEFAULT, null);

  enum Kind {
    START,
    RUN,
    ANSWER,
    FAIL,
    HOLD,
    FOLLOW_UP,
    DROP,
    CANCEL,
    RESTART
  }

  record Action(Kind kind, int pick) {}

  @Provide
  Arbitrary<List<Action>> actions() {
    Arbitrary<Kind> kinds =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Kind.class)),
            Tuple.of(3, Arbitraries.of(Kind.START, Kind.RUN, Kind.HOLD)));
    return Combinators.combine(kinds, Arbitraries.integers().between(0, 99))
        .as(Action::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(50);
  }

  @Property(tries = 40, seed = "20270104", shrinking = ShrinkingMode.OFF)
  void everyInputAndEveryReportLandsOnceAndNoHeldCallRuns(@ForAll("actions") List<Action> actions)
      throws IOException {
    Run run = new Run(Files.createTempDirectory(Path.of("target"), "tree"));
    try {
      actions.forEach(run::perform);
      run.audit();
    } finally {
      run.rig.close();
    }
  }

  private static final class Run {
    private record Sent(SessionId target, Input input) {}

    private final Path folder;
    private final List<Rig.Asked> open = new ArrayList<>();
    private final List<Sent> sent = new ArrayList<>();
    private final Set<Sent> dropped = new HashSet<>();

    /** The holding steers that were accepted for an agent after it had made this request. */
    private final Map<Rig.Asked, List<Sent>> unread = new HashMap<>();

    /** Each command, with the steers that its agent had not read when it called it. */
    private final Map<String, List<Sent>> commands = new HashMap<>();

    private final List<String> ran = new ArrayList<>();
    private TreeRig rig;
    private int count;

    Run(Path folder) {
      this.folder = folder;
      rig = new TreeRig(folder, null, CONFIG);
    }

    void perform(Action action) {
      Rig.Asked asked = pick(action.pick());
      SessionId agent = idOf(asked);
      String text = "m" + ++count + ".";
      switch (action.kind()) {
        case START -> TreeRig.start(asked, text);
        case RUN -> {
          commands.put(Rig.argumentsOf(text), unread.getOrDefault(asked, List.of()));
          asked.run(text);
        }
        case ANSWER -> asked.say("answer");
        case FAIL -> asked.fail(ModelException.Kind.OTHER);
        case HOLD ->
            submit(
                action.pick() % 3 == 0 ? agent : rig.root.id(),
                Submission.steer(text).withTiming(Timing.HOLD));
        case FOLLOW_UP -> submit(agent, Submission.followUp(text));
        case DROP -> sent.stream().reduce((earlier, later) -> later).ifPresent(this::drop);
        case CANCEL -> rig.host.find(agent).ifPresent(Session::cancel);
        case RESTART -> restart();
      }
    }

    /** Waits until some agent has a request open, and prompts the root whenever it is idle. */
    private Rig.Asked pick(int pick) {
      Wait.until(
          "a request",
          () -> {
            open.addAll(rig.drain());
            open.removeIf(asked -> asked.reply().isDone());
            if (open.isEmpty() && rig.root.unansweredTurn().isEmpty()) {
              rig.root.send(ROOT);
            }
            return !open.isEmpty();
          });
      return open.get(pick % open.size());
    }

    private SessionId idOf(Rig.Asked asked) {
      String name = TreeRig.nameOf(asked);
      return name.equals(ROOT) ? rig.root.id() : rig.idOf(name);
    }

    private void submit(SessionId target, Submission submission) {
      List<SessionId> reached =
          Stream.concat(Stream.of(target), rig.below(target).stream().map(it -> it.child().id()))
              .toList();
      List<Rig.Asked> held = open.stream().filter(asked -> reached.contains(idOf(asked))).toList();
      try {
        Sent input = new Sent(target, rig.host.inbox(target).submit(submission));
        sent.add(input);
        if (submission.mode() == Mode.STEER) {
          held.forEach(
              asked -> unread.computeIfAbsent(asked, none -> new ArrayList<>()).add(input));
        }
      } catch (Refusal refusal) {
        assertThat(refusal.reason()).isEqualTo(Refusal.Reason.TURN_CLOSED);
      }
    }

    private void drop(Sent input) {
      try {
        if (rig.host.inbox(input.target()).drop(input.input().id()).stage()
            == Input.Stage.DROPPED) {
          dropped.add(input);
        }
      } catch (Refusal refusal) {
        assertThat(refusal.reason()).isEqualTo(Refusal.Reason.ALREADY_CONSUMED);
      }
    }

    private void restart() {
      rig.crash();
      ran.addAll(rig.commandsRun);
      open.clear();
      rig = new TreeRig(folder, rig.root.id(), CONFIG);
    }

    void audit() {
      restart();
      assertThat(ran).doesNotHaveDuplicates();
      for (String command : ran) {
        assertThat(dropped)
            .as("the steers that %s overtook", command)
            .containsAll(commands.get(command));
      }
      List<ChildStatus> children = rig.below(rig.root.id());
      for (ChildStatus status : children) {
        assertThat(status.outcome()).isNotNull();
        assertThat(eventsOf(status.child().parent(), Event.AgentMessage.class))
            .as("the reports of %s", status.child().title())
            .filteredOn(message -> message.sender().equals(status.child().id()))
            .hasSize(1);
        assertThat(eventsOf(status.child().id(), Event.UserMessage.class))
            .map(Event.UserMessage::content)
            .doesNotHaveDuplicates();
        assertThat(rig.host.inbox(status.child().id()).queue().inputs()).isEmpty();
      }
      for (Sent input : sent) {
        long parked =
            rig.root.queue().inputs().stream()
                .filter(it -> it.id().equals(input.input().id()))
                .count();
        assertThat(parked + timesReadFrom(input.target(), input.input().id()))
            .as("the places of %s", input.input().text())
            .isEqualTo(dropped.contains(input) ? 0 : 1);
      }
    }

    /** In the history of {@code session} and those of its ancestors. */
    private long timesReadFrom(SessionId session, InputId input) {
      long here =
          eventsOf(session, Event.UserMessage.class).stream()
              .filter(it -> input.equals(it.inputId()))
              .count();
      return here
          + rig.host.child(session).map(it -> timesReadFrom(it.child().parent(), input)).orElse(0L);
    }

    private <T> List<T> eventsOf(SessionId session, Class<T> type) {
      List<Event.Body> events = new ArrayList<>();
      rig.host.replay(session, event -> events.add(event.body()));
      return events.stream().filter(type::isInstance).map(type::cast).toList();
    }
  }
}
