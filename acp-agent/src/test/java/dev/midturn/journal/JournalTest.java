package dev.midturn.journal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.MockedHost;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Submission;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What readers of a journal get, wherever they start and however slow they are. */
class JournalTest extends MockedHost {
  @Test
  void everyPositionGivesTheRestOfWhatALiveListenerHeardAlsoAfterARestart() throws Exception {
    script(callsTheTool(), says("one ", "two ", "three"), fails("no"));
    when(tool.prepare(any(), any()))
        .thenReturn(
            new Tool.Action(
                Tool.Preview.titled("Work", ToolKind.OTHER),
                "",
                "",
                context -> Tool.Output.of("y".repeat(10_000))));
    Session session = newSession();
    List<Event> heard = new CopyOnWriteArrayList<>();
    session.subscribe(heard::add);
    session
        .inOrder(
            () -> {
              Turn turn = session.send("start");
              session.submit(Submission.followUp("then"));
              return turn;
            })
        .outcome()
        .join();
    session.send("/status");
    heard.removeIf(event -> event.body() instanceof Event.Live);
    assertThat(heard)
        .map(Event::seq)
        .isEqualTo(LongStream.rangeClosed(1, heard.size()).boxed().toList());

    killAndRestart();
    Session reopened = host.open(session.id(), Workspace.at(folder));
    for (int after = 0; after <= heard.size(); after++) {
      try (Cursor cursor = reopened.read(after, Cursor.Reader.LOCAL)) {
        assertThat(drain(cursor)).isEqualTo(heard.subList(after, heard.size()));
      }
    }
  }

  @Test
  void aBacklogIsJoinedWithinAMessageAndUpToAnAction() throws Exception {
    String[] deltas = IntStream.range(0, 100).mapToObj(i -> i + " ").toArray(String[]::new);
    script(says(deltas), says(deltas));
    Session session = newSession();
    CompletableFuture<Void> reading = new CompletableFuture<>();
    List<String> heard = new CopyOnWriteArrayList<>();
    Feed feed =
        session.follow(
            0,
            Cursor.Reader.LOCAL,
            Feed.Backlog.JOINED,
            event -> {
              reading.join();
              if (event.body() instanceof Event.TextDelta delta) {
                heard.add(delta.text());
              }
            });
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta delta && delta.text().equals("9 ")) {
            feed.then(() -> heard.add("action"));
          }
        });
    session.send("first").outcome().join();
    session.send("second").outcome().join();
    reading.complete(null);
    feed.drained().join();

    String before = String.join("", List.of(deltas).subList(0, 10));
    String after = String.join("", List.of(deltas).subList(10, 100));
    assertThat(String.join("", heard)).isEqualTo((before + "action" + after).repeat(2));
    assertThat(heard).endsWith(before, "action", after);
  }

  @Test
  void aReaderThatFallsFarBehindHoldsNothingUpAndMissesNothing() throws Exception {
    String[] deltas = IntStream.range(0, 30_000).mapToObj(i -> i + " ").toArray(String[]::new);
    CompletableFuture<String> rest = new CompletableFuture<>();
    script(says(deltas), saysOnce(rest, deltas));
    Session session = newSession();
    try (Cursor cursor = session.read(0, Cursor.Reader.LOCAL)) {
      session.send("first").outcome().join();
      Turn second = session.send("second");
      List<Event> events = drain(cursor);
      rest.complete("end");
      second.outcome().join();
      events.addAll(drain(cursor));

      assertThat(text(events)).isEqualTo(String.join("", deltas).repeat(2) + "end");
      assertThat(events)
          .filteredOn(event -> event.body() instanceof Event.QueueChanged)
          .last()
          .extracting(Event::body)
          .isEqualTo(new Event.QueueChanged(session.queue()));
    }
  }

  @Test
  void whatARemoteReaderWasShownOutlivesAKillAndIsKeptFromTheModel() throws Exception {
    script(saysOnce(new CompletableFuture<>(), "shown"), says("ok"));
    Session session = newSession();
    session.send("start");
    await(session, Event.TextDelta.class);
    try (Cursor cursor = session.read(0, Cursor.Reader.REMOTE)) {
      assertThat(text(drain(cursor))).isEqualTo("shown");
    }

    killAndRestart();
    Session reopened = host.open(session.id(), Workspace.at(folder));
    List<Event> history = new ArrayList<>();
    host.replay(session.id(), history::add);
    reopened.send("/queue resume").outcome().join();

    assertThat(text(history)).isEqualTo("shown");
    assertThat(((Event.TurnEnded) history.get(history.size() - 1).body()).outcome().reason())
        .isEqualTo(EndReason.SHUTDOWN);
    verify(model, times(2))
        .respond(argThat(request -> request.messages().size() == 1), any(), any());
  }

  @Test
  void theDeltasThatWereSavedForARemoteReaderEndAsOneRowAndVoidThoughtsAsNoText() throws Exception {
    Session session = newSession();
    try (Cursor remote = session.read(0, Cursor.Reader.REMOTE)) {
      script(
          call -> {
            Model.Listener listener = call.getArgument(1);
            listener.thought("broken");
            drain(remote);
            listener.retrying("again");
            for (String delta : List.of("a", "b", "c")) {
              listener.text(delta);
              drain(remote);
            }
            return new Model.Response(
                new Message.Assistant(List.of(), "abc", List.of()), Model.Finish.COMPLETE, null);
          });
      session.send("start").outcome().join();
    }

    assertThat(
            store.<List<JournalRow<JournalEntry>>>read(
                tables ->
                    tables
                        .journal()
                        .page(
                            session.id(),
                            0,
                            Long.MAX_VALUE,
                            List.of("streamed"),
                            JournalEntry.class)))
        .map(row -> ((JournalEntry.Streamed) row.entry()).text())
        .containsExactly("", "abc");
  }

  @Test
  void aBranchLeavesMessagesInTheJournalAndOutOfHistory() throws Exception {
    script(says("ok"));
    Session session = newSession();
    session.send("kept").outcome().join();
    long fork = session.lastSeq();
    session.send("undone").outcome().join();
    long undone = session.lastSeq();

    branch(session.id(), fork).send("instead").outcome().join();
    assertThat(said(session.id())).containsExactly("msg_1 kept", "msg_5 instead");
    verify(model)
        .respond(
            argThat(
                request ->
                    request.messages().size() == 3
                        && request.messages().toString().contains("instead")),
            any(),
            any());

    branch(session.id(), undone);
    assertThat(said(session.id())).containsExactly("msg_1 kept", "msg_3 undone");
  }

  @Test
  void aListenerThatThrowsHarmsNoOtherAndNoTurn() throws Exception {
    script(says("a", "b"));
    Session session = newSession();
    List<Event> heard = new CopyOnWriteArrayList<>();
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta delta && delta.text().equals("a")) {
            throw new NoClassDefFoundError("expected by the test");
          }
        });
    session.subscribe(heard::add);

    assertThat(session.send("start").outcome().join().reason()).isEqualTo(EndReason.COMPLETED);
    assertThat(text(heard)).isEqualTo("ab");
  }

  @Test
  void aCancelStopsWorkWhileAListenerHoldsTheSession() throws Exception {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    script(
        call -> {
          call.<AbortSignal>getArgument(2).onRaise(() -> stopped.complete(null));
          return says("held").answer(call);
        });
    Session session = newSession();
    CompletableFuture<Void> holding = new CompletableFuture<>();
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta) {
            holding.complete(null);
            stopped.join();
          }
        });
    Turn turn = session.send("start");
    holding.join();

    session.cancel();

    assertThat(turn.outcome().join().reason()).isEqualTo(EndReason.ABORTED_STREAMING);
  }

  @CanIgnoreReturnValue
  private Session branch(SessionId id, long parent) {
    host.find(id).orElseThrow().close();
    new Journal(store, id, new ReentrantLock(), clock)
        .commit(
            (tables, batch) -> {
              batch.add(new Event.Branched(parent, false, null, null));
              return true;
            });
    return host.open(id, Workspace.at(folder));
  }

  private List<String> said(SessionId id) {
    List<String> said = new ArrayList<>();
    host.replay(
        id,
        event -> {
          if (event.body() instanceof Event.UserMessage message) {
            said.add(message.messageId() + " " + ContentBlock.display(message.content()));
          }
        });
    return said;
  }

  @CanIgnoreReturnValue
  private static List<Event> drain(Cursor cursor) {
    List<Event> events = new ArrayList<>();
    for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
      events.add(event);
    }
    return events;
  }

  private static String text(List<Event> events) {
    return events.stream()
        .map(event -> event.body() instanceof Event.TextDelta delta ? delta.text() : "")
        .collect(joining());
  }

  @Test
  void anAnswerKeepsItsPlaceAmongLiveEvents() {
    Session session = newSession();
    List<String> heard = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> reading = new CompletableFuture<>();
    try (Feed feed =
        session.follow(
            session.lastSeq(),
            Cursor.Reader.LOCAL,
            event -> {
              reading.join();
              heard.add(((Event.OptionsChanged) event.body()).options().approval().name());
            })) {
      session.setApproval(ApprovalPolicy.ALL);
      session.setApproval(ApprovalPolicy.ASK);
      feed.then(() -> heard.add("answer"));
      session.setApproval(ApprovalPolicy.NONE);
      reading.complete(null);
      feed.drained().join();
    }

    assertThat(heard).containsExactly("ALL", "ASK", "answer", "NONE");
  }
}
