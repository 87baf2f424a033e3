import dev.midturn.Midturn;
import dev.midturn.inbox.*;
import dev.midturn.port.*;
import dev.midturn.protocol.content.*;
import dev.midturn.session.*;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

public class Embedding {
  public static void main(String[] args) {
    Build build = new Build();
    Midturn midturn =
        Midturn.fromUserSettings()
            .withModel("scripted", Embedding::respond)
            .withTool(build)
            .withStore(Path.of("../sessions"));

    try (SessionHost host = midturn.open();
        Session session = host.create(Workspace.at(Path.of("").toAbsolutePath()))) {
      session.subscribe(event -> print(event.body()));
      Turn turn = session.send("Build it");
      build.started.join();

      // With a target, input is refused if another turn is open by the time it arrives.
      Input steer = session.submit(Submission.steer("Skip the docs").to(session.openTurn().get()));
      System.out.println("receipt: " + steer.state());
      build.finished.complete("Built.");

      System.out.println("outcome: " + turn.outcome().join().reason());
      System.out.println("receipt: " + session.receipt(steer.id()).get().state());

      // A second turn: take queued text back, then stop.
      session.inOrder(
          () -> {
            session.send("Deploy it");
            session.submit(Submission.followUp("Tell the team"));
            System.out.println("cleared: " + session.clear().inputs().get(0).text());
            System.out.println("goes on: " + session.interrupt(true, null));
            return null;
          });
    }
  }

  static void print(Event.Body event) {
    if (event instanceof Event.ToolFinished tool) {
      System.out.println("tool: " + tool.output());
    } else if (event instanceof Event.TextDelta delta) {
      System.out.println("model: " + delta.text());
    }
  }

  static Model.Response respond(Model.Request request, Model.Listener listener, AbortSignal abort) {
    List<Message> messages = request.messages();
    if (messages.size() == 1) {
      return answer("", new Message.Call("1", "build", "{}", null));
    }
    Message.User last = (Message.User) messages.get(messages.size() - 1);
    return answer("You said: " + ContentBlock.display(last.content()));
  }

  static Model.Response answer(String text, Message.Call... calls) {
    Message.Assistant message = new Message.Assistant(List.of(), text, List.of(calls));
    return new Model.Response(message, Model.Finish.COMPLETE, null);
  }

  static class Build implements Tool {
    final CompletableFuture<Void> started = new CompletableFuture<>();
    final CompletableFuture<String> finished = new CompletableFuture<>();

    @Override
    public Spec spec() {
      return new Spec("build", "Waits for the build.", "{\"type\":\"object\"}", Effect.READ);
    }

    @Override
    public Action prepare(String arguments, AbortSignal abort) {
      Work work =
          context -> {
            started.complete(null);
            return Output.of(abort.await(finished));
          };
      return new Action(Preview.titled("Build", ToolKind.OTHER), "builds", "build", work);
    }
  }
}
