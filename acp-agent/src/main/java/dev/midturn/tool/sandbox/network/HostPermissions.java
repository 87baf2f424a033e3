package dev.midturn.tool.sandbox.network;

import dev.midturn.config.ConfigException;
import dev.midturn.config.Settings;
import dev.midturn.config.Value;
import dev.midturn.port.Grants;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.process.Questions;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The hosts that a session's commands and downloads may reach: those of {@code allow-hosts}, those
 * remembered for the workspace, and those allowed for the session. The first connection to any
 * other asks.
 */
public final class HostPermissions implements HostGate.Permissions, SandboxPermissions {
  /** Before a host, this also allows it to lead into a private network. */
  private static final String PRIVATE = "private:";

  /** After this many denials in a turn, further hosts are denied with no question. */
  private static final int MAX_DENIALS = 10;

  /** How long a job's connection waits for a call that its question can go through. */
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  private static final Duration HEAD_TIMEOUT = Duration.ofSeconds(30);

  /** The session's commands. The proxy cannot tell which of them made a connection. */
  public interface Commands {
    /** Stays true while any of those that run now still does. */
    BooleanSupplier stillRunning();

    /** Adds a sentence to the results of those that run now. */
    void note(String sentence);

    void tellUser(String notice);
  }

  /** Who wants a host, in the words of a notice, and how their question gets to the user. */
  private record Asker(
      String name,
      List<ToolCallContent> details,
      BiFunction<Tool.Preview, String, Tool.Consent> question,
      BooleanSupplier waits) {}

  private final Settings settings;
  private final Grants remembered;
  private final Questions questions;
  private final Commands commands;
  private final Set<String> forSession = new ConcurrentSkipListSet<>();

  /** The hosts that were denied in this turn, each with the reason. */
  private final Map<String, String> denied = new ConcurrentHashMap<>();

  private final Set<String> waiting = new ConcurrentSkipListSet<>();

  public HostPermissions(
      Settings settings, Grants remembered, Questions questions, Commands commands) {
    this.settings = settings;
    this.remembered = remembered;
    this.questions = questions;
    this.commands = commands;
  }

  /** A new turn may ask again, since the user may have changed their mind. */
  public void forgetDenials() {
    denied.clear();
  }

  public void forgetSessionHosts() {
    forSession.clear();
  }

  /** The hosts whose question has not been answered yet. */
  public List<String> waiting() {
    return List.copyOf(waiting);
  }

  /** Downloads for {@code call}, and asks through it. Its questions show {@code details}. */
  public Downloader downloader(Tool.Context call, List<ToolCallContent> details) {
    Asker asker = new Asker("A download", details, call::ask, () -> true);
    HostGate.Permissions permissions =
        (host, onPrivateNetwork) -> askUnlessDecided(host, onPrivateNetwork, asker);
    return new Downloader(
        new HostGate(permissions, InetAddress::getAllByName), settings::proxyFor, call.abort());
  }

  HttpProxy proxy() {
    return new HttpProxy(
        new HostGate(this, InetAddress::getAllByName),
        settings::proxyFor,
        reason -> commands.note("A connection failed: " + reason + "."),
        HEAD_TIMEOUT);
  }

  @Override
  public void require(String host, boolean onPrivateNetwork) throws Refusal {
    if (!isDecided(host, onPrivateNetwork)) {
      BooleanSupplier wanted = commands.stillRunning();
      Asker asker =
          new Asker(
              "A command",
              List.of(),
              (question, scope) -> questions.ask(question, scope, CALL_TIMEOUT, wanted),
              wanted);
      // A build opens many connections at once, and one answer settles them all.
      synchronized (waiting) {
        askUnlessDecided(host, onPrivateNetwork, asker);
      }
    }
  }

  @Override
  public List<Entry> list() {
    List<Entry> entries = new ArrayList<>();
    for (String host : settings.allowHosts()) {
      Revocation refused =
          () -> {
            throw new IOException(host + " is in the setting allow-hosts. Remove it there.");
          };
      entries.add(entry(host, "allow-hosts", refused));
    }
    remembered
        .list()
        .forEach(it -> entries.add(entry(it, "this workspace", () -> remembered.revoke(it))));
    forSession.forEach(it -> entries.add(entry(it, "this session", () -> forSession.remove(it))));
    return entries;
  }

  private static Entry entry(String host, String place, Revocation revocation) {
    return new Entry(host, "the host " + host + " (in " + place + ")", revocation);
  }

  @Override
  public void allowHost(String typed) throws IOException {
    try {
      for (String host : new Value(typed, "that").hosts()) {
        remembered.add(host);
      }
    } catch (ConfigException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** True if the host is allowed, and false if the user has yet to be asked. */
  private boolean isDecided(String host, boolean onPrivateNetwork) throws Refusal {
    if (Stream.of(settings.allowHosts(), forSession, remembered.list())
        .flatMap(entries -> entries.stream())
        .anyMatch(entry -> covers(entry, host, onPrivateNetwork))) {
      return true;
    }
    String reason = denied.get(host);
    if (reason == null && denied.size() >= MAX_DENIALS) {
      reason = host + " is not allowed, and too many hosts were denied in this turn to ask";
    }
    if (reason != null) {
      throw new Refusal(403, reason);
    }
    return false;
  }

  /** Whoever lists a host that is private by its very name has said so. */
  private static boolean covers(String entry, String host, boolean onPrivateNetwork) {
    boolean marked = entry.startsWith(PRIVATE);
    String name = marked ? entry.substring(PRIVATE.length()) : entry;
    return (name.startsWith("*.") ? host.endsWith(name.substring(1)) : name.equals(host))
        && (marked || !onPrivateNetwork || HostGate.isPlainlyLocal(host));
  }

  private void askUnlessDecided(String host, boolean onPrivateNetwork, Asker asker) throws Refusal {
    if (isDecided(host, onPrivateNetwork)) {
      return;
    }
    String entry = onPrivateNetwork ? PRIVATE + host : host;
    String place = host + (onPrivateNetwork ? ", which is on a private network" : "");
    Tool.Preview question =
        new Tool.Preview("Connect to " + place, ToolKind.FETCH, List.of(), asker.details());
    Tool.Consent consent;
    waiting.add(host);
    try {
      consent = asker.question().apply(question, SandboxPermissions.scopeOf(entry));
    } finally {
      waiting.remove(host);
    }
    switch (consent) {
      case ONCE -> forSession.add(entry);
      case ALWAYS -> remember(entry);
      case REFUSED -> throw deny(host, "the user did not allow " + place);
      case UNANSWERED -> {
        if (!asker.waits().getAsBoolean()) {
          throw new Refusal(403, "the command that wanted " + host + " has ended");
        }
        commands.tellUser(
            "%s could not reach %s. To allow it, use `/permissions allow %s` or the setting allow-hosts."
                .formatted(asker.name(), host, entry));
        throw deny(host, entry + " is not in allow-hosts, and nobody answered the question");
      }
    }
  }

  private Refusal deny(String host, String reason) {
    denied.put(host, reason);
    return new Refusal(403, reason);
  }

  private void remember(String entry) {
    try {
      remembered.add(entry);
    } catch (IOException e) {
      forSession.add(entry);
      commands.tellUser("That permission lasts only for this session, as it was not saved: " + e);
    }
  }
}
