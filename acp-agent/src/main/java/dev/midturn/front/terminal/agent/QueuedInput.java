package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Timing;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.InputId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An input that waits in the agent's queue. */
public record QueuedInput(
    InputId id, int revision, String text, boolean followUp, Timing timing, boolean parked) {
  /** zcoder lists its queue only as text for display, which is all that this is used for. */
  private static final Pattern LISTED =
      Pattern.compile("^\\[([\\w-]{1,64})] (steer|follow_up): ", Pattern.MULTILINE);

  /** The agent lists each attachment on a line of its own, after the text that mentions it. */
  private static final Pattern ATTACHMENTS = Pattern.compile("(?:\\n\\[(?:image|file:\\S+)])++\\z");

  /** The text as it stood in the editor, where its mentions attach the files again. */
  public String typed() {
    return text.contains("@") ? ATTACHMENTS.matcher(text).replaceFirst("") : text;
  }

  public String kind() {
    return followUp ? "follow-up" : "steer";
  }

  /** Whether it is a {@code !} command that is due, which nothing overtakes (D5). */
  boolean isBarrier() {
    return followUp && !parked && text.startsWith("!");
  }

  /** In the order of the queue. */
  public static List<QueuedInput> of(
      List<MidturnInput.Item> steers, List<MidturnInput.Item> followUps) {
    Map<Integer, QueuedInput> byPlace = new TreeMap<>();
    steers.forEach(item -> byPlace.put(item.place(), of(item, false)));
    followUps.forEach(item -> byPlace.put(item.place(), of(item, true)));
    return List.copyOf(byPlace.values());
  }

  private static QueuedInput of(MidturnInput.Item item, boolean followUp) {
    return new QueuedInput(
        item.inputId(), item.revision(), item.text(), followUp, item.timing(), item.parked());
  }

  public static List<QueuedInput> of(ZcoderInput.Result listing) {
    String text = requireNonNullElse(listing.pending(), "");
    boolean parked = requireNonNullElse(listing.turnId(), "").isEmpty();
    List<MatchResult> heads = LISTED.matcher(text).results().toList();
    List<QueuedInput> pending = new ArrayList<>();
    for (int i = 0; i < heads.size(); i++) {
      MatchResult head = heads.get(i);
      int end = i + 1 < heads.size() ? heads.get(i + 1).start() : text.length();
      pending.add(
          new QueuedInput(
              new InputId(head.group(1)),
              1,
              text.substring(head.end(), end).stripTrailing(),
              head.group(2).equals("follow_up"),
              Timing.AFTER_BATCH,
              parked));
    }
    return pending;
  }
}
