package dev.midturn.session.guest;

import dev.midturn.inbox.Refusal;
import dev.midturn.port.Skill;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import dev.midturn.session.Outcome;
import dev.midturn.session.Posting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the owner writes to a guest. */
@Tagged("type")
sealed interface Letter {
  /** The guest reads the journal up to this event before it acts on the letter. */
  long seq();

  /** The first letter of each owner. */
  @Tag("welcome")
  record Welcome(
      long seq, String epoch, Options options, List<SkillName> skills, List<String> reminders)
      implements Letter {}

  /** A skill as a guest knows it. Only the owner reads its instructions. */
  record SkillName(String name, String description) implements Skill {
    @Override
    public String instructions() {
      return "";
    }
  }

  @Tag("reached")
  record Reached(long seq) implements Letter {}

  @Tag("live")
  record Happening(long seq, Event.Live event) implements Letter {}

  /**
   * The answer to a request. The guest takes it at once, before the events that the request has
   * caused.
   *
   * @param result what the call returned, if that is true or false
   * @param turn the turn that has not answered yet, if there is one
   */
  @Tag("reply")
  record Reply(
      long request,
      String epoch,
      boolean result,
      @Nullable Refused refused,
      @Nullable TurnId turn,
      Options options)
      implements Letter {
    @Override
    public long seq() {
      return 0;
    }
  }

  record Refused(Refusal.Reason reason, String message) {
    static Refused of(Throwable failure) {
      return failure instanceof Refusal refusal
          ? new Refused(refusal.reason(), refusal.getMessage())
          : new Refused(
              Refusal.Reason.STORE_UNAVAILABLE,
              "The program that has the session open failed: " + failure);
    }

    Refusal toRefusal() {
      return new Refusal(reason, message);
    }
  }

  /** What became of the prompt of {@code request}: one of the last three is given. */
  @Tag("settled")
  record Settled(
      long seq,
      long request,
      @Nullable MessageId message,
      Posting.@Nullable NotInserted left,
      @Nullable Refused refused)
      implements Letter {}

  /** The turn that took the prompt of {@code request} has ended. */
  @Tag("ended")
  record Ended(long seq, long request, Outcome outcome) implements Letter {}
}
