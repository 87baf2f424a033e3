package dev.midturn.protocol.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Item;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionQueueTest {
  private static final Item ITEM =
      new Item(new InputId("i"), 1, "left", false, 3, MidturnInput.Timing.HOLD, 1, null);

  private String request = "";
  private Connection connection;

  @ParameterizedTest
  @CsvSource({
    "-32000, already_consumed, TOO_LATE",
    "-32000, already_started, TOO_LATE",
    "-32000, input_conflict, STALE",
    "-32602, , REJECTED",
    "-32603, , UNCERTAIN"
  })
  void aChangeThatFailsSaysWhatIsKnown(int code, String reason, Revised.Result result) {
    String data = reason == null ? "{}" : "{'reason':'" + reason + "'}";
    SessionQueue queue =
        answering("'error':{'code':" + code + ",'message':'no','data':" + data + "}");

    assertThat(queue.setTiming(ITEM, MidturnInput.Timing.NOW).join())
        .isEqualTo(new Revised(result, "no"));
    assertThat(request).contains("_midturn/input/edit", "\"revision\":3", "\"timing\":\"now\"");
  }

  @Test
  void steersAndFollowUpsAreListedInOneOrder() {
    String item =
        "[{'inputId':'i','ordinal':1,'text':'TEXT','parked':false,'revision':1,'timing':'hold','place':PLACE}]";
    String steers = item.replace("TEXT", "steer").replace("PLACE", "2");
    String followUps = item.replace("TEXT", "later").replace("PLACE", "1");

    assertThat(
            answering("'result':{'steering':" + steers + ",'followUp':" + followUps + "}")
                .list()
                .join())
        .extracting(Item::text)
        .containsExactly("later", "steer");
  }

  private SessionQueue answering(String answer) {
    connection =
        new Connection(
            frame -> {
              request = frame;
              connection.receive(("{'jsonrpc':'2.0','id':'1'," + answer + "}").replace('\'', '"'));
            });
    return new SessionQueue(
        connection.peer(MidturnInput.class), new SessionId("1_1"), Duration.ofSeconds(30));
  }
}
