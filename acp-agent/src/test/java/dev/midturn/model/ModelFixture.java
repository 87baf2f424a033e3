package dev.midturn.model;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real clients, opened as the agent opens them, in front of a {@link StubServer}. */
@Timeout(30)
abstract class ModelFixture implements Model.Listener {
  static final String KEY = "sk-test-0123456789";
  static final Tool.Spec TOOL =
      new Tool.Spec("read", "Reads.", "{\"type\":\"object\",\"properties\":{}}", Tool.Effect.READ);
  static final Message.User IMAGE_PROMPT =
      new Message.User(
          List.of(new ContentBlock.Text("see"), new ContentBlock.Image("QUJD", "image/png", null)));

  /** A turn in which a steer follows a tool result. */
  static final List<Message> STEERED =
      List.of(
          user("start"),
          new Message.Assistant(
              List.of(), "", List.of(new Message.Call("c1", "read", "{\"a\":1}", null))),
          new Message.Result("c1", "done", false),
          user("steer"));

  @TempDir Path home;
  final StubServer server = new StubServer();
  final AbortSignal abort = new AbortSignal();
  final Map<Option, String> flags = new EnumMap<>(Option.class);
  final Map<String, String> env = new HashMap<>(Map.of("TEST_KEY", KEY));
  String baseUrl = server.url();
  List<Tool.Spec> tools = List.of(TOOL);
  Effort effort;
  final List<String> heard = new CopyOnWriteArrayList<>();
  final BlockingQueue<Long> countdown = new LinkedBlockingQueue<>();
  final BlockingQueue<String> notices = new LinkedBlockingQueue<>();

  @AfterEach
  void stopServer() {
    server.close();
  }

  /** Opens {@code name} with its key, and with {@code settings} as lines under its heading. */
  Model open(String name, String... settings) throws ModelException {
    Models models = new Models(() -> configure(name, settings));
    return models.open(models.choose(name));
  }

  Settings configure(String name, String... settings) {
    List<String> lines = new ArrayList<>(List.of("[" + name + "]", "base-url = " + baseUrl));
    lines.add(name.startsWith("ollama/") ? "" : "api-key-env = TEST_KEY");
    lines.addAll(List.of(settings));
    try {
      Files.write(home.resolve("config"), lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    env.put("MIDTURN_HOME", home.toString());
    return Settings.load(flags, env);
  }

  void refuse(String message) {
    server.reply(
        400,
        Json.write(Map.of("error", Map.of("type", "invalid_request_error", "message", message))));
  }

  /** JSON written with single quotes. */
  static JsonElement json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  /** Streams one event a line, written with single quotes. */
  void events(String lines) {
    server.events(lines.replace('\'', '"'));
  }

  @CanIgnoreReturnValue
  Model.Response ask(Model model, List<Message> messages) throws ModelException {
    return model.respond(new Model.Request("sys", tools, messages, effort, "session"), this, abort);
  }

  @CanIgnoreReturnValue
  Model.Response ask(String model) throws ModelException {
    return ask(open(model), List.of(user("hi")));
  }

  JsonObject sent(int request) {
    return server.received().get(request).json();
  }

  static Message user(String text) {
    return new Message.User(ContentBlock.text(text));
  }

  @Override
  public void text(String delta) {
    heard.add(delta);
  }

  @Override
  public void thought(String delta) {
    heard.add("thought:" + delta);
  }

  @Override
  public void notice(String text) {
    notices.add(text);
  }

  @Override
  public void countdown(long seconds) {
    countdown.add(seconds);
  }

  @Override
  public void retrying(String notice) {
    notices.add(notice);
  }
}
