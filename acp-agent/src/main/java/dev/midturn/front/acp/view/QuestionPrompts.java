package dev.midturn.front.acp.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.front.acp.Peer;
import dev.midturn.protocol.acp.Elicitation;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts a session's questions to the client, and passes the answers on. */
record QuestionPrompts(Peer peer, SessionHandle session, Updates updates, Executor queue) {
  private static final String ALLOW_ONCE = "allow_once";
  private static final String ALLOW_ALWAYS = "allow_always";
  private static final String REJECT_ONCE = "reject_once";

  /** An option of a permission request, and what picking it says. */
  private record Offer(Permission.Option option, Decision decision, @Nullable String choice) {
    static Offer allowing(String id, String name, @Nullable String choice) {
      return new Offer(
          new Permission.Option(id, name, Permission.Kind.ALLOW_ONCE), Decision.ALLOW_ONCE, choice);
    }

    static Offer rejecting(String name) {
      return new Offer(
          new Permission.Option(REJECT_ONCE, name, Permission.Kind.REJECT_ONCE),
          Decision.DENY,
          null);
    }
  }

  /** Asks what the event {@code seq} asked. Cancelling the result withdraws the question. */
  CompletableFuture<?> put(long seq, Event.PermissionAsked asked) {
    updates.awaitsUser();
    List<String> choices = asked.choices();
    if (choices != null && peer.capabilities().showsForms()) {
      return whenAnswered(seq, showForm(asked.row(), choices), form -> takeForm(seq, form));
    }
    List<Offer> offers = offers(asked);
    return whenAnswered(
        seq,
        updates.ask(Row.proposing(asked.row()), offers.stream().map(Offer::option).toList()),
        response -> take(seq, offers, response.outcome()));
  }

  private static List<Offer> offers(Event.PermissionAsked asked) {
    List<String> choices = asked.choices();
    if (choices != null) {
      List<Offer> offers = new ArrayList<>();
      for (String choice : choices) {
        offers.add(Offer.allowing("choice_" + (offers.size() + 1), choice, choice));
      }
      offers.add(Offer.rejecting("None of these"));
      return offers;
    } else if (asked.row().preview().kind() == ToolKind.SWITCH_MODE) {
      return List.of(
          Offer.allowing(ALLOW_ONCE, "Carry it out", null), Offer.rejecting("Keep planning"));
    }
    Permission.Option always =
        new Permission.Option(
            ALLOW_ALWAYS, "Always allow " + asked.scope(), Permission.Kind.ALLOW_ALWAYS);
    return List.of(
        Offer.allowing(ALLOW_ONCE, "Allow", null),
        new Offer(always, Decision.ALLOW_ALWAYS, null),
        Offer.rejecting("Reject"));
  }

  private CompletableFuture<Elicitation.Response> showForm(ToolRow row, List<String> choices) {
    Map<String, Elicitation.Field> fields = new LinkedHashMap<>();
    fields.put("choice", Elicitation.Field.text("Your choice", choices));
    fields.put("other", Elicitation.Field.text("Or in your own words", null));
    return peer.as(Elicitation.class)
        .create(Elicitation.Request.form(session.id(), row.id(), row.preview().title(), fields));
  }

  /** The answer goes through the requests' queue, so that an approval cannot overtake a cancel. */
  private <T> CompletableFuture<T> whenAnswered(
      long seq, CompletableFuture<T> question, Consumer<T> take) {
    question.whenCompleteAsync(
        (response, failure) -> {
          if (response != null) {
            take.accept(response);
          } else if (failure
              instanceof RpcException) { // If the client has left, another may answer.
            session.answerQuestion(seq, Decision.DENY);
          }
        },
        queue);
    return question;
  }

  private void takeForm(long seq, Elicitation.Response form) {
    Map<String, String> fields = requireNonNullElse(form.content(), Map.of());
    String answer =
        List.of("choice", "other").stream()
            .map(name -> requireNonNullElse(fields.get(name), "").strip())
            .filter(text -> !text.isEmpty())
            .collect(joining("\n"));
    if (form.action() == Elicitation.Action.ACCEPT && !answer.isEmpty()) {
      session.answerQuestion(seq, Decision.ALLOW_ONCE, answer);
    } else {
      session.answerQuestion(seq, Decision.DENY);
    }
  }

  private void take(long seq, List<Offer> offers, Permission.Outcome outcome) {
    if (outcome instanceof Permission.Outcome.Selected selected) {
      offers.stream()
          .filter(offer -> offer.option().optionId().equals(selected.optionId()))
          .findFirst()
          .ifPresentOrElse(
              offer -> session.answerQuestion(seq, offer.decision(), offer.choice()),
              () -> session.answerQuestion(seq, Decision.DENY));
    } else if (!updates.dismissalCancelsTurn()) {
      session.answerQuestion(seq, Decision.DENY);
    } else if (session.openQuestion(seq).isPresent()) {
      session.cancel();
    }
  }
}
