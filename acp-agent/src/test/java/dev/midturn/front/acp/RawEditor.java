package dev.midturn.front.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.SessionHost;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An editor that writes frames by hand and keeps all that it is sent, as JSON with ' for ". */
final class RawEditor {
  private final List<String> frames = new ArrayList<>();
  private final Connection agent = new Connection(this::hear);
  private final AcpEndpoint endpoint;
  private int lastId;

  RawEditor(SessionHost host) {
    endpoint = AcpEndpoint.local(agent, host, "test");
  }

  RawEditor(SessionHost host, Scope.Served scope) {
    endpoint = AcpEndpoint.served(agent, host, scope, "test");
  }

  /** Sends a request, and returns its id. */
  @CanIgnoreReturnValue
  int send(String method, String params, Object... values) {
    write("'id':" + ++lastId + ",'method':'" + method + "','params':" + format(params, values));
    return lastId;
  }

  /** Sends a request, and returns its response. */
  @CanIgnoreReturnValue
  String call(String method, String params, Object... values) {
    return answer(send(method, params, values));
  }

  void notify(String method, String params, Object... values) {
    write("'method':'" + method + "','params':" + format(params, values));
  }

  void respond(String request, String result) {
    write("'id':'" + field(request, "id") + "','result':" + result);
  }

  @CanIgnoreReturnValue
  String answer(int id) {
    return await("{'jsonrpc':'2.0','id':" + id + ",");
  }

  /** The first frame that holds {@code fragment}. */
  @CanIgnoreReturnValue
  synchronized String await(String fragment) {
    for (int next = 0; ; next++) {
      while (next == frames.size()) {
        try {
          wait();
        } catch (InterruptedException e) {
          throw new AssertionError("no " + fragment + " in\n" + heard(), e);
        }
      }
      if (frames.get(next).contains(fragment)) {
        return frames.get(next);
      }
    }
  }

  synchronized String heard() {
    return String.join("\n", frames);
  }

  void leave() {
    endpoint.close();
  }

  static String field(String frame, String name) {
    Matcher value = Pattern.compile("'" + name + "':'([^']*)'").matcher(frame);
    assertThat(value.find()).as("%s in %s", name, frame).isTrue();
    return value.group(1);
  }

  /** Each ? stands for the next value, as a string. */
  private static String format(String params, Object... values) {
    Iterator<Object> next = List.of(values).iterator();
    return Pattern.compile("\\?")
        .matcher(params)
        .replaceAll(mark -> Matcher.quoteReplacement("'" + next.next() + "'"));
  }

  private void write(String fields) {
    agent.receive(("{'jsonrpc':'2.0'," + fields + "}").replace('\'', '"'));
  }

  private synchronized void hear(String frame) {
    frames.add(frame.replace('"', '\''));
    notifyAll();
  }
}
