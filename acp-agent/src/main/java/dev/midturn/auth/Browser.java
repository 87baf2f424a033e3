package dev.midturn.auth;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The user's side of a sign-in. */
@FunctionalInterface
public interface Browser {
  /**
   * Sends the user to {@code page}, and returns once {@code done} has completed.
   *
   * @param paste takes the address that a browser on another machine was sent back to, and says
   *     whether it belongs to this sign-in
   */
  void visit(URI page, Predicate<String> paste, CompletableFuture<?> done) throws IOException;
}
