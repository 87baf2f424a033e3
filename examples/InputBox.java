import dev.midturn.protocol.acp.*;
import dev.midturn.protocol.client.*;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.v2.*;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A plugin's input box, with lines of stdin for its keys and of stdout for what it draws. Whatever
 * is typed ends up in the conversation once, back in the box, or visibly kept for a retry. The
 * arguments are the agent's command.
 *
 * <pre>
 * TEXT          Enter: starts a turn, or steers the one that runs
 * :now TEXT     steers at once, cutting the response short
 * :later TEXT   queues a follow-up
 * :edit N TEXT  rewrites the Nth input that waits
 * :back N       takes it back into the box
 * :stop         cancels the turn
 * :undo         takes back the last message, and the changes to files since
 * :retry        starts the agent again if it has died, and repeats what is in doubt
 * </pre>
 */
public class InputBox implements ClientV2, MidturnInput.Listener {
  private final String[] command;
  private final String cwd = Path.of("").toAbsolutePath().toString();
  private final Queue<Steer> inDoubt = new ConcurrentLinkedQueue<>();
  private volatile List<MidturnInput.Item> waiting = List.of();
  private AgentClient client;
  private SessionId session;

  InputBox(String[] command) {
    this.command = command;
  }

  public static void main(String[] command) throws IOException {
    InputBox box = new InputBox(command);
    box.connect();
    box.session = box.client.agentV2().newSession(SessionsV2.New.in(box.cwd)).join().sessionId();
    for (Scanner keys = new Scanner(System.in); keys.hasNextLine(); ) {
      String line = keys.nextLine();
      try {
        box.type(line);
      } catch (CompletionException | IllegalArgumentException | IndexOutOfBoundsException e) {
        System.out.println("box: " + line + " (" + e.getMessage() + ")");
      }
    }
    box.client.close();
  }

  void connect() throws IOException {
    Process agent =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    client = AgentClient.connectV2(agent.getInputStream(), agent.getOutputStream(), this);
    client
        .initializeV2(InitializeV2.ClientOffer.QUEUE_UPDATES, new InitializeV2.Info("box", "1"))
        .join();
  }

  void type(String line) throws IOException {
    String[] words = line.split(" ", 2);
    switch (words[0]) {
      case ":now" -> steer(Steer.of(session, words[1]).withTiming(MidturnInput.Timing.NOW));
      case ":later" -> steer(Steer.followUp(session, words[1]));
      case ":edit" -> edit(words[1].split(" ", 2));
      case ":back" -> takeBack(item(words[1]));
      case ":stop" -> client.agentV2().cancel(new SessionRef(session));
      case ":undo" -> handBack(ContentBlock.display(client.undo(session).join().prompt()));
      case ":retry" -> retry();
      default -> {
        Steer message = Steer.of(session, line);
        client.send(message).thenAccept(result -> settle(message, result));
      }
    }
  }

  void steer(Steer steer) {
    client.steer(steer).thenAccept(result -> settle(steer, result));
  }

  /** What is accepted needs nothing more: the queue shows it, and then the conversation. */
  void settle(Steer steer, Steered result) {
    if (result instanceof Steered.Refused) {
      handBack(steer.text());
    } else if (result instanceof Steered.Uncertain uncertain) {
      inDoubt.add(uncertain.retry());
      System.out.println("in doubt: " + steer.text());
    }
  }

  void retry() throws IOException {
    if (client.ended().isDone()) {
      connect();
      client.agentV2().resumeSession(SessionsV2.Resume.of(session, cwd)).join();
    }
    for (int left = inDoubt.size(); left > 0; left--) {
      steer(inDoubt.remove());
    }
  }

  void edit(String[] placeAndText) {
    String text = placeAndText[1];
    Revised revised =
        client.queue(session).rewrite(item(placeAndText[0]), ContentBlock.text(text)).join();
    if (revised.result() != Revised.Result.DONE) {
      handBack(text);
    }
  }

  void takeBack(MidturnInput.Item item) {
    Revised dropped = client.queue(session).drop(item).join();
    if (dropped.result() == Revised.Result.DONE) {
      handBack(item.text());
    } else {
      System.out.println("not taken back: " + dropped.message());
    }
  }

  void handBack(String text) {
    System.out.println("box: " + text);
  }

  MidturnInput.Item item(String place) {
    return waiting.get(Integer.parseInt(place) - 1);
  }

  @Override
  public void queueUpdate(MidturnInput.QueueUpdate update) {
    List<MidturnInput.Item> shown = waiting;
    waiting = SessionQueue.items(update);
    if (!waiting.equals(shown)) {
      System.out.println("queue: " + waiting.stream().map(MidturnInput.Item::text).toList());
    }
  }

  @Override
  public void sessionUpdate(UpdateV2.Notification notification) {
    UpdateV2 update = notification.update();
    if (update instanceof UpdateV2.UserMessage message && message.content() != null) {
      System.out.println("you: " + ContentBlock.display(message.content()));
    } else if (update instanceof UpdateV2.AgentChunk chunk) {
      System.out.println("agent: " + ContentBlock.display(List.of(chunk.content())));
    } else if (update instanceof UpdateV2.State state && state.stopReason() != null) {
      System.out.println("stopped: " + state.stopReason());
    }
  }

  /** A real plugin would ask its user. */
  @Override
  public CompletableFuture<Permission.Response> requestPermission(PermissionV2 question) {
    System.out.println("declined: " + question.title());
    return CompletableFuture.completedFuture(
        new Permission.Response(new Permission.Outcome.Cancelled()));
  }
}
