package dev.midturn.model.openai;

import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.http.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts OpenAI-style tool-call deltas into calls. Servers leave out, repeat and reuse both index
 * and id, so neither can be trusted alone.
 */
final class CallAssembler {
  private record Slot(int index, CallDraft call) {}

  private final ResponseDraft draft;
  private final List<Slot> slots = new ArrayList<>();

  CallAssembler(ResponseDraft draft) {
    this.draft = draft;
  }

  /** Takes one delta, and returns its call if it has one. Absent strings are empty. */
  @Nullable CallDraft accept(@Nullable Integer index, String id, String name, String arguments)
      throws Failure {
    CallDraft call = continued(index, id, name);
    String sameName = "";
    if (call != null
        && call.id().isEmpty()
        && arguments.stripLeading().startsWith("{")
        && call.hasWholeArguments()) {
      // With no ids, only a second object shows that the same tool is called again.
      sameName = call.name();
      call = null;
    }
    if (call == null) {
      if (id.isEmpty() && name.isEmpty() && arguments.isEmpty()) {
        return null;
      }
      call = draft.startCall();
      call.identify("", sameName);
      slots.add(new Slot(index == null ? slots.size() : index, call));
    }
    call.identify(id, name);
    call.appendArguments(arguments);
    return call;
  }

  /** The call that a delta goes on with, or null if it starts one. */
  private @Nullable CallDraft continued(@Nullable Integer index, String id, String name) {
    CallDraft latest = null;
    for (Slot slot : slots) {
      if (index == null || index == slot.index()) {
        latest = slot.call();
        if (!id.isEmpty() && id.equals(latest.id())) {
          return latest;
        }
      }
    }
    boolean other = latest == null || differ(id, latest.id()) || differ(name, latest.name());
    return other ? null : latest;
  }

  private static boolean differ(String given, String known) {
    return !given.isEmpty() && !known.isEmpty() && !given.equals(known);
  }
}
