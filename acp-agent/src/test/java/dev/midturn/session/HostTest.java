package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.midturn.MockedHost;
import dev.midturn.concurrent.Daemons;
import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.store.SqliteStore;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What a host keeps open, and what it lets go of. */
class HostTest extends MockedHost {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  @Test
  void aSessionThatARequestHasJustNamedIsNotIdle() {
    Session named = newSession();
    Session opened = newSession();
    Session idle = newSession();
    clock.advance(LIMIT.multipliedBy(2));

    assertThat(host.use(named.id())).contains(named);
    assertThat(host.open(opened.id(), Workspace.at(folder))).isSameAs(opened);
    host.closeIdle(LIMIT, 0);

    assertThat(host.openSessions()).containsExactlyInAnyOrder(named, opened);
    assertThat(idle.isClosed()).isTrue();
  }

  @Test
  void aRequestThatRacesTheSweepGetsASessionThatStaysOpen() {
    SessionId id = newSession().id();
    for (int round = 0; round < 100; round++) {
      clock.advance(LIMIT.multipliedBy(2));
      CompletableFuture<Void> sweep =
          CompletableFuture.runAsync(
              () -> host.closeIdle(LIMIT, 0), work -> Daemons.start("sweep", work));
      LockSupport.parkNanos(round * 3_000L);
      Session session = host.open(id, Workspace.at(folder));
      sweep.join();
      assertThat(session.isClosed()).isFalse();
    }
  }

  @Test
  void pastTheBoundIdleSessionsAreClosedTheOldestFirst() {
    List<Session> sessions = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      sessions.add(newSession());
      clock.advance(LIMIT);
    }

    host.closeIdle(Duration.ofMinutes(1), 3);

    assertThat(host.openSessions()).containsExactlyInAnyOrderElementsOf(sessions.subList(2, 5));
  }

  @Test
  void aSessionThatFailsToOpenClosesItsToolboxAndCanBeOpenedLater() {
    Session session = newSession();
    session.close();
    clearInvocations(toolbox);
    store.change(
        tables ->
            tables
                .journal()
                .add(
                    session.id(),
                    new JournalRow<>(
                        1, 0, Instant.EPOCH, null, "said", new Entry.Note("no journal entry"))));

    assertThatThrownBy(() -> host.open(session.id(), Workspace.at(folder)))
        .hasMessageContaining("damaged");
    verify(toolbox).close();

    store.change(tables -> tables.journal().removeAfter(session.id(), 0));
    assertThat(host.open(session.id(), Workspace.at(folder)).isClosed()).isFalse();
  }

  @Test
  void runningOutOfMemoryIsNotCalledDamage() {
    assertThatThrownBy(
            () ->
                store.read(
                    tables -> {
                      throw new OutOfMemoryError("expected by the test");
                    }))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("memory")
        .hasMessageNotContaining("damaged");
  }

  @Test
  void theTimeBudgetGoesByTheHostsClock() throws Exception {
    config =
        new SessionConfig(
            ApprovalPolicy.ALL, new Budgets(200, LIMIT, null, null), Limits.DEFAULT, null);
    killAndRestart();
    script(
        call -> {
          clock.advance(LIMIT);
          return callsTheTool().answer(call);
        });
    when(tool.prepare(any(), any())).thenThrow(new ToolException("no"));

    assertThat(newSession().send("start").outcome().join().reason())
        .isEqualTo(EndReason.MAX_SECONDS);
  }

  @Test
  void anImageIsLetGoOfOnceASummaryHasReplacedIt() {
    List<WeakReference<String>> images = new ArrayList<>();
    // Not the mock, which remembers its arguments.
    Model plain =
        (request, listener, abort) -> {
          if (request.messages().get(0) instanceof Message.User user
              && user.content().get(0) instanceof ContentBlock.Image image) {
            images.add(new WeakReference<>(image.data()));
          }
          return new Model.Response(
              new Message.Assistant(List.of(), "ok", List.of()), Model.Finish.COMPLETE, null);
        };
    try (SessionHost own =
        new SessionHost(
            new SqliteStore(folder.resolve("own"), Path.of("target", "native")),
            ModelCatalog.of("scripted", plain),
            workspace -> toolbox,
            config)) {
      Session session = own.create(Workspace.at(folder));
      session
          .send(List.of(new ContentBlock.Image("QUJD".repeat(10_000), "image/png", null)))
          .outcome()
          .join();
      session.send("/compact").outcome().join();
      System.gc();

      assertThat(images).singleElement().matches(image -> image.get() == null);
    }
  }

  @Test
  void aSessionThatThisProcessIsSlowToOpenIsNotCalledAnotherProcesses() throws Exception {
    Session first = newSession();
    first.close();
    FutureTask<Session> second =
        new FutureTask<>(() -> host.open(first.id(), Workspace.at(folder)));
    when(toolboxes.open(any()))
        .thenAnswer(
            call -> {
              Thread waiting = Daemons.start("second", second);
              while (waiting.getState() != Thread.State.TIMED_WAITING) {
                LockSupport.parkNanos(100_000);
              }
              clock.advance(Duration.ofSeconds(5));
              waiting.join(100); // Time for it to give up, if it would.
              return toolbox;
            });

    assertThat(host.open(first.id(), Workspace.at(folder))).isSameAs(second.get());
  }

  @Test
  void aSessionThatFailsToCloseIsStillGivenUp() {
    try (Rig rig = new Rig(folder, null, config, real -> mock(Store.class, delegatesTo(real)))) {
      doThrow(new IllegalStateException("expected by the test"))
          .when(rig.store)
          .writeUnsynced(any());

      rig.session.end();

      verify(rig.store, timeout(TIMEOUT_MILLIS)).release(rig.session.id());
    }
  }

  /** One thread polls all sessions, so a wait here would stall the others. */
  @Test
  void pollingDoesNotWaitForABusySession() {
    Session session = newSession();

    boolean polled =
        session.inOrder(() -> CompletableFuture.supplyAsync(() -> session.poll(true)).join());

    assertThat(polled).isFalse();
    assertThat(session.poll(true)).isTrue();
  }
}
