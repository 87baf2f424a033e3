package dev.midturn.setup;

import dev.midturn.auth.Browser;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Opens a sign-in page if this machine has a browser, and otherwise takes the pasted answer. */
record UsersBrowser(Interview user, Map<String, String> env) implements Browser {
  @Override
  public void visit(URI page, Predicate<String> paste, CompletableFuture<?> done) {
    user.say("Sign in at this address:\n\n" + page + "\n");
    user.say(
        "If your browser is on another machine, it ends on a page that cannot be loaded."
            + " Paste that page's address here.");
    var unused = BrowserProgram.open(page.toString(), env); // The address is on the screen.
    Optional<String> line = user.lineBefore(done);
    while (line.isPresent() && !paste.test(line.get())) {
      user.say("That is not from this sign-in. Paste the whole address, from http://127.0.0.1 on.");
      line = user.lineBefore(done);
    }
    done.join();
  }
}
