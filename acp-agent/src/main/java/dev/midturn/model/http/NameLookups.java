package dev.midturn.model.http;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import okhttp3.Dns;
import okhttp3.Response;

/**
 * Makes DNS lookups abortable. Cancelling an OkHttp call ends every wait except a lookup, so the
 * lookup runs on another thread while the caller waits for it or for the abort.
 */
final class NameLookups implements Dns {
  private final Dns names;
  private final ThreadLocal<AbortSignal> ofCall = ThreadLocal.withInitial(AbortSignal::new);

  NameLookups(Dns names) {
    this.names = names;
  }

  /** Executes a call of a client that has this as its {@link Dns}. */
  Response execute(okhttp3.Call call, AbortSignal abort) throws IOException {
    ofCall.set(abort);
    try {
      return call.execute();
    } finally {
      ofCall.remove();
    }
  }

  @Override
  public List<InetAddress> lookup(String host) throws UnknownHostException {

    try {
      return ofCall.get().await(Daemons.call("name-lookup", () -> names.lookup(host)));
    } catch (CompletionException e) {
      throw e.getCause() instanceof UnknownHostException unknown
          ? unknown
          : new UnknownHostException(host);
    } catch (AbortSignal.Aborted e) {
      throw new UnknownHostException(host);
    }
  }
}
