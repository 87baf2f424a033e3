package dev.midturn.model.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;

/** The name servers here are scripted. */
class NameLookupsTest {
  private final AbortSignal abort = new AbortSignal();

  @Test
  void anAbortEndsACallWhoseLookupHangs() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    NameLookups lookups =
        new NameLookups(
            host -> {
              abort.raise();
              released.join();
              return List.of();
            });

    assertThatThrownBy(() -> call(lookups)).isInstanceOf(UnknownHostException.class);
    released.complete(null);
  }

  @Test
  void theReasonWhyALookupFailedIsKept() {
    NameLookups lookups =
        new NameLookups(
            host -> {
              throw new UnknownHostException(host + ": no such name");
            });

    assertThatThrownBy(() -> call(lookups)).hasMessage("model.invalid: no such name");
  }

  private void call(NameLookups lookups) throws Exception {
    OkHttpClient client = new OkHttpClient.Builder().dns(lookups).build();
    lookups
        .execute(client.newCall(new Request.Builder().url("http://model.invalid/").build()), abort)
        .close();
  }
}
