package dev.midturn.session.turn;

import dev.midturn.journal.Journal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.state.Approvals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tools and the system prompt of one turn. They are fetched at the first need, so that the wait
 * for them can be stopped, and then stay fixed (A5).
 */
public final class TurnTools {
  private record Loaded(String systemPrompt, ToolRunner runner, List<Tool.Spec> specs) {}

  private final SessionId session;
  private final Toolbox toolbox;
  private final Approvals approvals;
  private final Journal journal;
  private final Pursuit pursuit;
  private final Delegation delegation;
  private final StopSwitch stop;
  private @Nullable Loaded loaded;

  public TurnTools(
      SessionId session,
      Toolbox toolbox,
      Approvals approvals,
      Journal journal,
      Pursuit pursuit,
      Delegation delegation,
      StopSwitch stop) {
    this.session = session;
    this.toolbox = toolbox;
    this.approvals = approvals;
    this.journal = journal;
    this.pursuit = pursuit;
    this.delegation = delegation;
    this.stop = stop;
  }

  /** Waits for the tools, so that a steer sent meanwhile is in time for the first request. */
  void load() {
    var unused = loaded();
  }

  Model.Request request(List<Message> messages) {
    return new Model.Request(loaded().systemPrompt(), loaded().specs(), messages);
  }

  ToolRunner runner() {
    return loaded().runner();
  }

  private Loaded loaded() {
    if (loaded == null) {
      Toolbox.Equipment equipment = toolbox.equip(journal::notice, stop.signal());
      ToolRunner runner =
          new ToolRunner(
              pursuit.equip(equipment.tools()), session, approvals, delegation, journal::append);
      List<Tool.Spec> specs = new ArrayList<>(runner.specs());
      if (!specs.isEmpty()) {
        // Listed whether or not anything is held, so that the prompt cache keeps hitting (H4).
        specs.add(HeldCalls.RUN_HELD);
      }
      loaded = new Loaded(equipment.systemPrompt(), runner, List.copyOf(specs));
    }
    return loaded;
  }
}
