package dev.midturn.front.demo;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints what the demo does and what the agent sends, each with its time. */
final class Timeline implements Client {
  private static final Pattern WRAP = Pattern.compile("\\S.{0,61}(?=\\s|$)|\\S+");

  private final PrintStream out;
  private final long startedAt = System.nanoTime();
  private final Map<InputId, Integer> deliveries = new LinkedHashMap<>();
  private final Map<ToolCallId, String> toolTitles = new HashMap<>();
  private final StringBuilder text = new StringBuilder();
  private @Nullable MessageId textId;
  private CompletableFuture<Void> nextWord = new CompletableFuture<>();
  private final CompletableFuture<Void> firstCall = new CompletableFuture<>();
  private volatile boolean replaying;

  Timeline(PrintStream out) {
    this.out = out;
  }

  synchronized void heading(String heading) {
    out.println("\n" + heading);
  }

  synchronized void line(String who, String what) {
    String lead =
        String.format(Locale.ROOT, "%5.1fs  %-9s ", (System.nanoTime() - startedAt) / 1e9, who);
    for (Matcher row = WRAP.matcher(what.replace("`", ""));
        row.find();
        lead = " ".repeat(lead.length())) {
      out.println(lead + row.group());
    }
  }

  /** A line that comes after the message that has been streaming. */
  synchronized void afterText(String who, String what) {
    flushText();
    line(who, what);
  }

  synchronized CompletableFuture<?> nextWord() {
    nextWord = new CompletableFuture<>();
    return nextWord;
  }

  CompletableFuture<?> firstCall() {
    return firstCall;
  }

  /** Runs a load, showing midturn's notices but not the history that has been seen already. */
  void withoutReplay(Runnable load) {
    synchronized (this) {
      text.setLength(0); // The response that the kill cut short.
    }
    replaying = true;
    load.run();
    replaying = false;
  }

  synchronized Map<InputId, Integer> deliveries() {
    return new LinkedHashMap<>(deliveries);
  }

  @Override
  public synchronized void sessionUpdate(SessionUpdate.Notification notification) {
    SessionUpdate update = notification.update();
    if (update instanceof SessionUpdate.AgentChunk chunk
        && chunk.content() instanceof ContentBlock.Text block) {
      if (chunk.isNotice()) {
        afterText("midturn", block.text());
      } else if (!replaying) {
        addWord(chunk.messageId(), block.text());
      }
    } else if (!replaying) {
      show(update);
    }
  }

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    return completedFuture(
        new Permission.Response(
            new Permission.Outcome.Cancelled())); // The demo's agent does not ask.
  }

  private void show(SessionUpdate update) {
    if (update instanceof SessionUpdate.UserChunk echo && echo.inputId() != null) {
      deliveries.merge(echo.inputId(), 1, Integer::sum);
      afterText(
          "delivered", "[" + echo.inputId() + "] " + ContentBlock.display(List.of(echo.content())));
    } else if (update instanceof SessionUpdate.ToolCall call) {
      toolTitles.put(call.toolCallId(), call.title());
    } else if (update instanceof SessionUpdate.ToolCallUpdate call && call.status() != null) {
      String state =
          switch (call.status()) {
            case PENDING -> "HELD, not run";
            case IN_PROGRESS -> "running";
            case COMPLETED, FAILED -> Json.nameOf(call.status());
          };
      afterText("tool", toolTitles.get(call.toolCallId()) + ": " + state);
      firstCall.complete(null);
    }
  }

  private void addWord(@Nullable MessageId message, String word) {
    if (!Objects.equals(message, textId)) {
      flushText();
    }
    textId = message;
    text.append(word);
    nextWord.complete(null);
  }

  private void flushText() {
    line("model", text.toString());
    text.setLength(0);
  }
}
