package dev.midturn.model.demo;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A script, not a language model, and it says so. It looks around the workspace, slowly enough to
 * be steered, and then repeats what it was told. Asked to push, it pretends to test and pushes to a
 * remote that nobody has. It changes nothing.
 */
public final class DemoModel implements Model {
  /** While it "works", there must be time to type a sentence. */
  private static final Duration SLOW_WORD = Duration.ofMillis(220);

  private static final Duration QUICK_WORD = Duration.ofMillis(40);
  private static final String LABEL = "[scripted demo model] ";
  private static final String LOOK = "list_files";
  private static final List<String> TEST_AND_PUSH =
      List.of("sleep 3; echo 12 pretend tests passed", "git push midturn-demo");
  private static final int QUOTE_LENGTH = 200;

  @Override
  public Response respond(Request request, Listener listener, AbortSignal abort) {
    List<Message> messages = request.messages();
    int news = messages.size();
    while (news > 0 && messages.get(news - 1) instanceof Message.User) {
      news--;
    }
    String told = quote(messages.subList(news, messages.size()));
    boolean hasLooked = news > 0 && messages.get(news - 1) instanceof Message.Result;

    String text;
    List<Message.Call> calls = List.of();
    if (hasLooked && told.isEmpty()) {
      text = "I have seen the results, and this task is done.";
    } else if (hasLooked && ((Message.Result) messages.get(news - 1)).text().startsWith("Held")) {
      text = "You said " + told + ", so I leave the held calls alone. This task is done.";
    } else if (hasLooked) {
      text = "While I worked you said " + told + ". I would change course now. This task is done.";
    } else if (told.contains("push") && offers(request, Tool.SHELL)) {
      text = "I will run the tests, and then push.";
      calls =
          TEST_AND_PUSH.stream()
              .map(
                  command ->
                      new Message.Call(
                          "demo_" + messages.size() + "_" + TEST_AND_PUSH.indexOf(command),
                          Tool.SHELL,
                          Json.write(Map.of("command", command)),
                          null))
              .toList();
    } else if (offers(request, LOOK)) {
      text =
          "You asked for "
              + told
              + ". I will look at the files first, and take my time, so that you can send me a message while I work.";
      calls = List.of(new Message.Call("demo_" + messages.size(), LOOK, "{}", null));
    } else {
      text = "I only follow a script, and it has nothing for this request.";
    }
    for (String word : (LABEL + text).split("(?<= )", -1)) {
      listener.text(word);
      abort.sleep(calls.isEmpty() ? QUICK_WORD : SLOW_WORD);
    }
    return new Response(
        new Message.Assistant(List.of(), LABEL + text, calls), Finish.COMPLETE, null);
  }

  private static boolean offers(Request request, String tool) {
    return request.tools().stream().anyMatch(spec -> spec.name().equals(tool));
  }

  private static String quote(List<Message> userMessages) {
    return userMessages.stream()
        .filter(message -> !((Message.User) message).isFromMidturn())
        .map(message -> ContentBlock.display(((Message.User) message).content()))
        .map(text -> "\"" + Excerpt.firstLine(text, QUOTE_LENGTH) + "\"")
        .collect(joining(" and "));
  }
}
