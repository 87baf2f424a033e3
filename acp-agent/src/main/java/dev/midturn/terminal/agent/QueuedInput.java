package dev.midturn.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An input that waits in the agent's queue. */
public record QueuedInput(String text, boolean followUp, boolean parked) {
  /** zcoder lists its queue only as text for display, which is all that this is used for. */
  private static final Pattern LISTED =
      Pattern.compile("^\\[[\\w-]{1,64}] (steer|follow_up): ", Pattern.MULTILINE);

  /** The agent lists each attachment on a line of its own, after the text that mentions it. */
  private static final Pattern ATTACHMENTS = Pattern.compile("(?:\\n\\[(?:image|file:\\S+)])++\\z");

  /** The text as it stood in the editor, where its mentions attach the files again. */
  public String typed() {
    return text.contains("@") ? ATTACHMENTS.matcher(text).replaceFirst("") : text;
  }

  /** In order of arrival. */
  public static List<QueuedInput> of(
      List<MidturnInput.Item> steers, List<MidturnInput.Item> followUps) {
    Map<Long, QueuedInput> byOrdinal = new TreeMap<>();
    steers.forEach(
        item -> byOrdinal.put(item.ordinal(), new QueuedInput(item.text(), false, item.parked())));
    followUps.forEach(
        item -> byOrdinal.put(item.ordinal(), new QueuedInput(item.text(), true, item.parked())));
    return List.copyOf(byOrdinal.values());
  }

  public static List<QueuedInput> of(ZcoderInput.Result listing) {
    String text = requireNonNullElse(listing.pending(), "");
    boolean parked = requireNonNullElse(listing.turnId(), "").isEmpty();
    List<MatchResult> heads = LISTED.matcher(text).results().toList();
    List<QueuedInput> pending = new ArrayList<>();
    for (int i = 0; i < heads.size(); i++) {
      int end = i + 1 < heads.size() ? heads.get(i + 1).start() : text.length();
      pending.add(
          new QueuedInput(
              text.substring(heads.get(i).end(), end).stripTrailing(),
              heads.get(i).group(1).equals("follow_up"),
              parked));
    }
    return pending;
  }
}
