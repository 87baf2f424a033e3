package dev.midturn.journal;

import static java.util.Objects.requireNonNull;

import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one row of the journal holds. It stands for one event or several. These records are a
 * format.
 */
@Tagged("row")
public sealed interface JournalEntry {
  String SAID = "said";

  List<? extends Event.Body> events();

  /** What its row can be looked up by. */
  String kind();

  /** Its row, if the journal's last event is {@code seq}. */
  default JournalRow<JournalEntry> after(long seq, Instant at, @Nullable TurnId turn) {
    long parent =
        this instanceof Happened it && it.event() instanceof Event.Branched branch
            ? branch.parent()
            : seq;
    return new JournalRow<>(seq + events().size(), parent, at, turn, kind(), this);
  }

  static String kindOf(Class<? extends Event.Stored> type) {
    return Json.tagOf(type);
  }

  /** The events of {@code row}, each with its number. */
  static List<Event> eventsOf(JournalRow<JournalEntry> row) {
    List<? extends Event.Body> bodies = row.entry().events();
    List<Event> events = new ArrayList<>(bodies.size());
    long seq = row.seq() - bodies.size();
    for (Event.Body body : bodies) {
      events.add(new Event(++seq, row.at(), row.turn(), body, false));
    }
    return events;
  }

  /**
   * The conversation's message {@code number}. A result comes with the {@code call} that it
   * answers.
   */
  @Tag(SAID)
  record Said(long number, Entry entry, @Nullable Invocation call) implements JournalEntry {
    public record Invocation(String name, String arguments) {}

    public Said {
      if (entry instanceof Entry.Result && call == null) {
        throw new IllegalArgumentException("a result needs its call");
      }
    }

    public static Said of(long number, Entry entry, Message.@Nullable Call call) {
      return new Said(
          number, entry, call == null ? null : new Invocation(call.name(), call.arguments()));
    }

    public static MessageId messageId(long number) {
      return new MessageId("msg_" + number);
    }

    @Override
    public String kind() {
      return SAID;
    }

    @Override
    public List<Event.Stored> events() {
      MessageId id = messageId(number);
      if (entry instanceof Entry.User user) {
        return List.of(new Event.UserMessage(id, user.content(), user.inputId()));
      } else if (entry instanceof Entry.Assistant response) {
        return List.of(new Event.ResponseSaved(id, response.message(), response.usage()));
      } else if (entry instanceof Entry.Fragment fragment) {
        return List.of(new Event.ResponseSaved(id, fragment.message(), null));
      } else if (entry instanceof Entry.Result result) {
        Invocation answered = requireNonNull(call);
        return finished(answered.name(), answered.arguments(), result);
      } else if (entry instanceof Entry.Released released) {
        return finished(released.name(), released.arguments(), released.result());
      } else if (entry instanceof Entry.Instruction instruction) {
        return List.of(new Event.AgentMessage(id, instruction.parent(), instruction.text()));
      } else if (entry instanceof Entry.Report report) {
        String text = report.answer().isBlank() ? report.heading() : report.answer();
        return List.of(new Event.AgentMessage(id, report.child(), text));
      } else if (entry instanceof Entry.Shell shell) {
        return List.of(
            new Event.UserMessage(id, ContentBlock.text(shell.typed()), shell.inputId()),
            ToolRow.finished(
                Tool.SHELL, ToolRow.shellCall(shell.typed()).arguments(), shell.result()));
      }
      return List.of(new Event.ContextChanged(entry instanceof Entry.Summary));
    }

    private static List<Event.Stored> finished(String name, String arguments, Entry.Result result) {
      Event.Stored finished = ToolRow.finished(name, arguments, result);
      return result.plan() == null
          ? List.of(finished)
          : List.of(finished, new Event.PlanChanged(result.plan()));
    }
  }

  /** An event that is no message. */
  @Tag("happened")
  record Happened(Event.Stored event) implements JournalEntry {
    @Override
    public String kind() {
      return kindOf(event.getClass());
    }

    @Override
    public List<Event.Stored> events() {
      return List.of(event);
    }
  }

  /** Deltas that came one after another: their text, and the offset at which each ends. */
  @Tag("streamed")
  record Streamed(MessageId message, boolean thought, String text, List<Integer> ends)
      implements JournalEntry {
    @Override
    public String kind() {
      return "streamed";
    }

    @Override
    public List<Event.Delta> events() {
      List<Event.Delta> deltas = new ArrayList<>(ends.size());
      int start = 0;
      for (int end : ends) {
        String piece = text.substring(start, end);
        deltas.add(
            thought ? new Event.ThoughtDelta(message, piece) : new Event.TextDelta(message, piece));
        start = end;
      }
      return deltas;
    }
  }
}
