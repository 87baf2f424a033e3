package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.terminal.agent.SessionChoice.Opened;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Opens sessions, and knows which one is on the screen. */
public final class SessionSwitcher {
  private static final AgentCapabilities NO_OFFERS =
      new AgentCapabilities(null, null, null, null, null, null);

  private final AgentClient client;
  private final Executor loop;
  private final SessionChoice.Place place;
  private final TurnTracker turn;
  private final SessionFacts facts;
  private final TranscriptView transcript;
  private volatile AgentCapabilities offers = NO_OFFERS;

  /** The session whose updates are shown. */
  private @Nullable SessionId shown;

  /** What goes above the session that is being opened; null once it stands there. */
  private @Nullable AttributedString heading;

  public SessionSwitcher(
      AgentClient client,
      Executor loop,
      SessionChoice.Place place,
      TurnTracker turn,
      SessionFacts facts,
      TranscriptView transcript) {
    this.client = client;
    this.loop = loop;
    this.place = place;
    this.turn = turn;
    this.facts = facts;
    this.transcript = transcript;
  }

  /** Shakes hands and opens the first session. The future completes on the loop. */
  public CompletableFuture<Void> start(SessionChoice choice, String version) {
    return client
        .initialize(
            ClientCapabilities.QUEUE_UPDATES.withChildren(),
            new Initialize.Implementation("midturn-terminal", version))
        .thenAccept(answer -> offers = requireNonNullElse(answer.agentCapabilities(), NO_OFFERS))
        .thenCompose(done -> inBackground(() -> choice.open(client.agent(), place)))
        .thenAcceptAsync(this::opened, loop);
  }

  /**
   * Opens another session, gives it the values that the {@code kept} options have now, and then
   * closes this one. If that fails, this one stays. The future completes on the loop.
   */
  public CompletableFuture<Opened> switchTo(SessionChoice choice, List<String> kept, String title) {
    SessionId left = turn.session();
    boolean wasGuest = facts.isGuest();
    List<ConfigOption.Select> values =
        kept.stream().flatMap(id -> facts.option(id).stream()).toList();
    heading = Rows.join(Style.FAINT.of("─── "), Style.STRONG.of(title));
    return inBackground(() -> adjusted(choice.open(client.agent(), place), values))
        .whenCompleteAsync(
            (session, failure) -> {
              if (failure == null) {
                opened(session);
                close(left);
              } else if (heading == null) { // Part of the other session was shown.
                heading = Style.FAINT.of("─── Back in the session before");
                opened(new Opened(left, List.copyOf(values), wasGuest));
              }
              heading = null;
            },
            loop);
  }

  /** Whether an update belongs on the screen. The first of a new session starts its transcript. */
  public boolean admits(SessionId session) {
    if (shown == null) {
      shown = session;
    } else if (heading != null && !session.equals(shown)) {
      shown = session;
      turn.left();
      facts.forgetSession();
      transcript.begin(heading);
      heading = null;
    }
    return session.equals(shown);
  }

  public boolean canResume() {
    return Boolean.TRUE.equals(offers.loadSession());
  }

  public boolean canFork() {
    return offers.sessionCapabilities() != null && offers.sessionCapabilities().fork() != null;
  }

  public boolean takesAttachments() {
    AgentCapabilities.Prompts prompts = offers.promptCapabilities();
    return prompts != null
        && Boolean.TRUE.equals(prompts.image())
        && Boolean.TRUE.equals(prompts.embeddedContext());
  }

  /**
   * At most {@code limit} sessions of the folder, the latest first. Those that mention {@code
   * phrase} have an excerpt.
   */
  public CompletableFuture<List<Sessions.Info>> list(int limit, String phrase) {
    return inBackground(
        () -> SessionChoice.resumable(client.agent(), place.cwd(), phrase).limit(limit).toList());
  }

  private void opened(Opened session) {
    if (admits(session.id())) {
      facts.configure(session.options());
      facts.setGuest(session.guest());
      turn.opened(session.id());
    }
  }

  private Opened adjusted(Opened session, List<ConfigOption.Select> values) {
    if (session.guest()) {
      return session; // Joining must not change what its owner has chosen.
    }
    List<ConfigOption> options = session.options();
    for (ConfigOption.Select wanted : values) {
      String value = wanted.currentValue();
      if (SessionFacts.find(options, wanted.id())
          .filter(now -> !now.currentValue().equals(value))
          .filter(
              now ->
                  takesAny(now)
                      || now.options().stream().anyMatch(choice -> value.equals(choice.value())))
          .isPresent()) {
        var change = new ConfigOption.Change(session.id(), wanted.id(), value);
        options = client.agent().setConfigOption(change).join().configOptions();
      }
    }
    return new Opened(session.id(), options, false);
  }

  /**
   * An agent on this machine, which is one that takes MCP servers, also takes a model that it does
   * not list.
   */
  private boolean takesAny(ConfigOption.Select option) {
    return option.id().equals(SessionFacts.MODEL) && offers.mcpCapabilities() != null;
  }

  private void close(SessionId left) {
    AgentCapabilities.SessionMethods methods = offers.sessionCapabilities();
    if (methods != null && methods.close() != null) {
      client.agent().closeSession(new SessionRef(left));
    }
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> Daemons.start("sessions", task));
  }
}
