package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Landing;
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
public record QueuedInput(MidturnInput.Item item, boolean followUp) {
  /** zcoder lists its queue only as text for display, which is all that this is used for. */
  private static final Pattern LISTED =
      Pattern.compile("^\\[([\\w-]{1,64})] (steer|follow_up): ", Pattern.MULTILINE);

  /** The agent lists each attachment on a line of its own, after the text that mentions it. */
  private static final Pattern ATTACHMENTS = Pattern.compile("(?:\\n\\[(?:image|file:\\S+)])++\\z");

  public InputId id() {
    return item.inputId();
  }

  public String text() {
    return item.text();
  }

  /** The text as it stood in the editor, where its mentions attach the files again. */
  public String typed() {
    return text().contains("@") || text().contains("[image ")
        ? ATTACHMENTS.matcher(text()).replaceFirst("")
        : text();
  }

  public String kind() {
    return followUp ? "follow-up" : "steer";
  }

  /** zcoder does not say when an input lands, and has no timings. */
  public Landing landing() {
    Landing byMode = followUp ? Landing.AFTER_TASK : Landing.AFTER_STEP;
    return requireNonNullElse(item.landing(), item.parked() ? Landing.PARKED : byMode);
  }

  public String landingInWords() {
    return switch (landing()) {
      case NOW -> "now";
      case BEFORE_NEXT_CHANGE -> "before the next change";
      case AFTER_STEP -> "after this step";
      case AFTER_TASK -> "when the task is done";
      case AFTER_COMMAND -> "after the ! command";
      case OWN_TASK -> "as a task of its own";
      case PARKED -> "on /queue resume";
      case RUNNING -> "running";
    };
  }

  /** Whether it is a {@code !} command that is due, which no steer overtakes (D5). */
  boolean isBarrier() {
    return followUp && !item.parked() && text().startsWith("!");
  }

  /** In the order of the queue. */
  public static List<QueuedInput> of(
      List<MidturnInput.Item> steers, List<MidturnInput.Item> followUps) {
    Map<Integer, QueuedInput> byPlace = new TreeMap<>();
    steers.forEach(item -> byPlace.put(item.place(), new QueuedInput(item, false)));
    followUps.forEach(item -> byPlace.put(item.place(), new QueuedInput(item, true)));
    return List.copyOf(byPlace.values());
  }

  public static List<QueuedInput> of(ZcoderInput.Result listing) {
    String text = requireNonNullElse(listing.pending(), "");
    boolean parked = requireNonNullElse(listing.turnId(), "").isEmpty();
    List<MatchResult> heads = LISTED.matcher(text).results().toList();
    List<QueuedInput> pending = new ArrayList<>();
    for (int i = 0; i < heads.size(); i++) {
      MatchResult head = heads.get(i);
      int end = i + 1 < heads.size() ? heads.get(i + 1).start() : text.length();
      String words = text.substring(head.end(), end).stripTrailing();
      pending.add(
          new QueuedInput(
              new MidturnInput.Item(
                  new InputId(head.group(1)),
                  i + 1,
                  words,
                  parked,
                  1,
                  Timing.AFTER_BATCH,
                  i + 1,
                  null),
              head.group(2).equals("follow_up")));
    }
    return pending;
  }
}
