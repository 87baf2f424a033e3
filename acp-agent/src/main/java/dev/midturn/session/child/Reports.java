package dev.midturn.session.child;

import static java.util.stream.Collectors.joining;

import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Store;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.session.ChildStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes what a parent hears of a child that has ended, from what the store has of it (C2, C4). */
record Reports(Store store) {
  private static final int MAX_ANSWER_CHARS = 30_000;
  private static final int MAX_QUOTE_CHARS = 2_000;

  /** Empty for a child of midturn's own, unless the user has spoken to it. */
  Optional<Entry.Report> of(Child child) {
    List<Input> inputs = store.read(tables -> tables.inputs().changedSince(child.id(), 0));
    String fromUser =
        quote("The user sent it this, which it read:", inputs, Reports::isUsersAndRead);
    if (child.job() == null && fromUser.isEmpty()) {
      return Optional.empty();
    }
    ChildStatus status =
        new ChildStatus(child, "", false, Spending.NONE, ChildStatus.outcomeOf(store, child));
    String job = child.job() == null ? "" : " (job " + child.job() + ")";
    String heading =
        "The agent “%s”%s has ended. %s".formatted(child.title(), job, status.summary())
            + fromUser
            + quote("It never read this message of yours:", inputs, Reports::isParentsAndUnread);
    return Optional.of(new Entry.Report(child.id(), heading, lastAnswer(child)));
  }

  /** The last words of its model, also if they broke off. */
  String lastAnswer(Child child) {
    String words =
        new StoredJournal(store, child.id())
            .messagesSince(entry -> !wordsOf(entry).isBlank()).stream()
                .findFirst()
                .map(said -> wordsOf(said.entry()))
                .orElse("");
    return Excerpt.ends(words, MAX_ANSWER_CHARS);
  }

  private static String wordsOf(Entry entry) {
    if (entry instanceof Entry.Assistant response) {
      return response.message().text();
    }
    return entry instanceof Entry.Fragment fragment ? fragment.message().text() : "";
  }

  private static String quote(String label, List<Input> inputs, Predicate<Input> wanted) {
    return inputs.stream()
        .filter(wanted)
        .map(input -> Markdown.fenced(Excerpt.ends(input.text(), MAX_QUOTE_CHARS)))
        .map(quoted -> "\n" + label + "\n" + quoted)
        .collect(joining());
  }

  private static boolean isUsersAndRead(Input input) {
    return input.state() == Input.State.CONSUMED
        && input.kind() != Input.Kind.COPY
        && input.kind() != Input.Kind.INSTRUCTION;
  }

  private static boolean isParentsAndUnread(Input input) {
    return input.kind() == Input.Kind.INSTRUCTION && input.state() != Input.State.CONSUMED;
  }
}
