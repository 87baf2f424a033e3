package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.ChildAgents;
import dev.midturn.front.terminal.command.LocalCommand;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.Pager;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.ChildTranscript;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Steer;
import dev.midturn.protocol.client.Steered;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code /agents}: the list in which a child agent is read, steered and stopped. */
final class AgentPicker {
  private static final Pattern ORDER =
      Pattern.compile("(?s)(steer|stop)\\s+(\\d{1,6})(?:\\s+(.+))?");

  private final AgentClient client;
  private final TerminalState state;
  private final MidturnInput.Timing timing;
  private @Nullable Picker<SessionId> picker;

  AgentPicker(AgentClient client, TerminalState state, MidturnInput.Timing timing) {
    this.client = client;
    this.state = state;
    this.timing = timing;
  }

  LocalCommand command() {
    return new LocalCommand(
        "agents", "[steer N TEXT | stop N]", "Read, steer or stop the child agents", this::run);
  }

  boolean isOpen() {
    return picker != null && picker.equals(state.overlays().current());
  }

  /** Brings an open list up to date. */
  void refresh() {
    if (picker != null && isOpen()) {
      picker.show(
          state.children().all().stream()
              .map(child -> new Picker.Item<>(child.node().id(), child.label(), child.detail()))
              .toList());
    }
  }

  private void run(String arguments) throws NotSent {
    Matcher order = ORDER.matcher(arguments);
    if (arguments.isEmpty()) {
      open();
    } else if (!order.matches() || order.group(1).equals("steer") == (order.group(3) == null)) {
      throw new NotSent("use /agents, /agents steer N TEXT or /agents stop N.");
    } else if (order.group(3) == null) {
      stop(working(Integer.parseInt(order.group(2))));
    } else {
      steer(working(Integer.parseInt(order.group(2))), order.group(3));
    }
  }

  private ChildAgents.Listed working(int number) throws NotSent {
    return state.children().working().stream()
        .filter(child -> child.number() == number)
        .findFirst()
        .orElseThrow(() -> new NotSent("no agent " + number + " is at work. /agents lists them."));
  }

  private void open() {
    if (state.children().all().isEmpty()) {
      state.transcript().notice(Style.FAINT, "No agent has been started in this session.");
      return;
    }

    Picker<SessionId> opened =
        new Picker<SessionId>("Agents")
            .on(Key.Action.ENTER, "enter read", chosen(this::read))
            .on(Key.Action.TAB, "tab steer", chosen(this::offerSteer))
            .onStaying(Key.Action.DELETE, "del stop", chosen(this::stop))
            .onStaying(Key.Action.END_OF_INPUT, "", chosen(this::stop));
    picker = opened;
    state.overlays().open(opened);
    refresh();
    state.children().working().stream().findFirst().ifPresent(it -> opened.select(it.node().id()));
  }

  private Consumer<SessionId> chosen(Consumer<ChildAgents.Listed> action) {
    return id ->
        state.children().all().stream().filter(it -> it.node().id().equals(id)).forEach(action);
  }

  private void read(ChildAgents.Listed first) {
    List<ChildAgents.Listed> all = state.children().all();
    List<Pager.Page> pages = new ArrayList<>();
    for (ChildAgents.Listed child : all) {
      ChildTranscript transcript = state.children().transcript(child.node().id());
      pages.add(new Pager.Page(Style.STRONG.of(child.node().title()), width -> transcript.rows()));
    }
    Pager pager = new Pager(pages, all.indexOf(first), "agent");
    state.children().whenChanged(child -> pager.refresh());
    state.overlays().open(pager);
  }

  private void offerSteer(ChildAgents.Listed child) {
    state.permission().giveUpFocus();
    state.editor().replace("/agents steer " + child.number() + " " + state.editor().text());
    state.completions().dismiss();
  }

  private void stop(ChildAgents.Listed child) {
    client.agent().cancel(new SessionRef(child.node().id()));
  }

  /** Words that the agent has not taken go back to the editor. */
  private void steer(ChildAgents.Listed child, String text) {
    state
        .answers()
        .await(
            client.steer(Steer.of(child.node().id(), text).withTiming(timing)),
            result -> {
              if (result instanceof Steered.Accepted) {
                state
                    .transcript()
                    .notice(Style.FAINT, "To “" + child.node().title() + "”: " + text);
                return;
              }
              state.editor().prepend(text);
              state
                  .editor()
                  .refuse(
                      result instanceof Steered.Uncertain unknown
                          ? "Not confirmed: "
                              + unknown.message()
                              + ". /agents shows whether it arrived."
                          : "Not sent: that agent takes no more. Enter sends this to the session.");
            });
  }
}
