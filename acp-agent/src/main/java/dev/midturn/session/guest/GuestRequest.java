package dev.midturn.session.guest;

import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Preferences;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.session.Decision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that only the owner can do, under the guest's {@code number} for it. */
record GuestRequest(long number, Action action) {
  @Tagged("type")
  sealed interface Action {}

  @Tag("send")
  record Send(List<ContentBlock> prompt, @Nullable Mode whileBusy, InputId input)
      implements Action {}

  @Tag("post")
  record Post(List<ContentBlock> prompt, @Nullable String key, InputId input) implements Action {}

  /** Takes back the prompt of an earlier {@code request}. */
  @Tag("withdraw")
  record Withdraw(long request) implements Action {}

  /** Another process wants to open the session, and asks its owner to close it. */
  @Tag("hand_over")
  record HandOver() implements Action {}

  @Tag("cancel")
  record Cancel() implements Action {}

  @Tag("interrupt")
  record Interrupt(boolean continueQueued, @Nullable TurnId turn) implements Action {}

  @Tag("answer")
  record Answer(long question, Decision decision, @Nullable String choice) implements Action {}

  @Tag("stop_job")
  record StopJob(ToolCallId call) implements Action {}

  @Tag("prefer")
  record Prefer(Preferences preferences) implements Action {}

  @Tag("choose_model")
  record ChooseModel(String name) implements Action {}

  @Tag("set_approval")
  record SetApproval(ApprovalPolicy policy) implements Action {}
}
