package dev.midturn.front.acp.view;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.CompactionStatus;
import dev.midturn.protocol.acp.SessionUpdate.Severity;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Shows midturn's own words. They are messages, unless the client has a better way to show them.
 * The answer to a command always is one, as is any text that needs its Markdown.
 */
final class Notices {
  private final ClientCapabilities client;
  private final Updates updates;
  private @Nullable String compaction;

  Notices(ClientCapabilities client, Updates updates) {
    this.client = client;
    this.updates = updates;
  }

  void show(long seq, Event.Notice notice) {
    Event.Notice.Topic topic = notice.topic();
    if (topic == Event.Notice.Topic.COMPACTING && client.takesCompaction()) {
      compaction = "compaction_" + seq;
      updates.compaction(
          new SessionUpdate.Compaction(compaction, CompactionStatus.IN_PROGRESS, null));
    } else if (topic == Event.Notice.Topic.COMPACTED && client.takesCompaction()) {
      compaction = requireNonNullElse(compaction, "compaction_" + seq);
      endCompaction(CompactionStatus.COMPLETED, null);
    } else if (topic == Event.Notice.Topic.ANSWER) {
      updates.say(MessageId.notice(seq), notice.text());
    } else if (topic != Event.Notice.Topic.JOB || !client.wantsQueueUpdates()) {
      // A client that knows midturn tells of a job's end itself, from its row.
      tell(Severity.INFO, notice.text());
    }
  }

  void tell(Severity severity, String text) {
    if (client.takesNotices() && !text.contains("\n")) {
      updates.notice(severity, text.replace("`", ""));
    } else {
      updates.say(MessageId.randomNotice(), text);
    }
  }

  /** The turn has ended with {@code outcome}, or with null has gone on to another message. */
  void abandonCompaction(@Nullable Outcome outcome) {
    String error = outcome == null ? null : outcome.error();
    endCompaction(error == null ? CompactionStatus.CANCELLED : CompactionStatus.FAILED, error);
  }

  private void endCompaction(CompactionStatus status, @Nullable String error) {
    if (compaction != null) {
      updates.compaction(new SessionUpdate.Compaction(compaction, status, error));
      compaction = null;
    }
  }
}
