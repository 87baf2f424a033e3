package dev.midturn.front.terminal;

import static java.util.stream.Collectors.joining;

import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.acp.SessionUpdate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jline.utils.AttributedString;

/** What the agent is doing, with which model, under which policy and at what cost. */
record StatusLine(TerminalState state) {
  /** Of the facts that do not fit, those of the highest {@code rank} go first. */
  private record Fact(String text, int rank) {}

  AttributedString row(String spinner, int width) {
    AttributedString activity = activity(spinner);
    int room = width - activity.length();
    List<Fact> facts = facts(true);
    if (joined(facts).length() > room) {
      facts = facts(false);
    }
    while (!facts.isEmpty() && joined(facts).length() > room) {
      facts.remove(Collections.max(facts, Comparator.comparingInt(Fact::rank)));
    }
    return Rows.clip(Rows.join(activity, Style.FAINT.of(joined(facts))), width);
  }

  private AttributedString activity(String spinner) {
    TurnTracker turn = state.turn();
    if (state.permission().isOpen()) {
      return Style.WARNING.of("● Waiting for you");
    } else if (!turn.isOpen()) {
      return Style.FAINT.of("○ Starting");
    } else if (!turn.isRunning()) {
      return Style.FAINT.of(state.answers().isSlow() ? "○ One moment" : "○ Ready");
    }
    String doing = turn.isStopping() ? "Stopping" : turn.isCompacting() ? "Compacting" : "Working";
    Duration time = turn.elapsed();
    return Style.ACCENT.of(
        spinner
            + " "
            + (state.answers().isSlow() ? "Waiting for the agent" : doing)
            + " "
            + (time.toMinutes() > 0 ? time.toMinutes() + "m " : "")
            + time.toSecondsPart()
            + "s");
  }

  private List<Fact> facts(boolean withProvider) {
    SessionFacts session = state.facts();
    List<Fact> facts = new ArrayList<>();
    session
        .option(SessionFacts.MODEL)
        .map(SessionFacts::label)
        .map(model -> withProvider ? model : model.substring(model.lastIndexOf('/') + 1))
        .ifPresent(model -> facts.add(new Fact(model, 2)));
    session
        .option(SessionFacts.EFFORT)
        .filter(effort -> !effort.currentValue().equals("default"))
        .ifPresent(effort -> facts.add(new Fact(effort.currentValue() + " effort", 4)));
    if (state.turn().isOpen()) {
      String policy =
          session
              .option(SessionFacts.APPROVAL)
              .map(approval -> "approve " + approval.currentValue())
              .orElse("server's policy");
      facts.add(new Fact(policy, 0));
      if (session.isGuest()) {
        facts.add(new Fact("joined", 1));
      }
    }
    int jobs = state.transcript().runningJobs();
    if (jobs > 0) {
      facts.add(new Fact(Rows.count(jobs, "job"), 0));
    }
    session
        .usage()
        .filter(usage -> usage.size() > 0)
        .map(usage -> Math.round(100.0 * usage.used() / usage.size()) + "% context")
        .ifPresent(context -> facts.add(new Fact(context, 3)));
    session
        .usage()
        .map(SessionUpdate.ContextUsage::cost)
        .ifPresent(cost -> facts.add(new Fact(SessionFacts.price(cost), 1)));
    return facts;
  }

  private static String joined(List<Fact> facts) {
    return facts.stream().map(fact -> Rows.SEPARATOR + fact.text()).collect(joining());
  }
}
