package dev.midturn.setup;

import dev.midturn.auth.Browser;
import dev.midturn.port.SearchPath;
import java.io.IOException;
import java.net.URI;
import java.util.List;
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
    opener().ifPresent(program -> open(program, page));
    Optional<String> line = user.lineBefore(done);
    while (line.isPresent() && !paste.test(line.get())) {
      user.say("That is not from this sign-in. Paste the whole address, from http://127.0.0.1 on.");
      line = user.lineBefore(done);
    }
    done.join();
  }

  /** Without a display, xdg-open would start a text browser in this very terminal. */
  private Optional<String> opener() {
    String chosen = env.getOrDefault("BROWSER", "");
    boolean mac = System.getProperty("os.name").startsWith("Mac");
    boolean display =
        mac
            ? !env.containsKey("SSH_CONNECTION")
            : env.containsKey("DISPLAY") || env.containsKey("WAYLAND_DISPLAY");
    if (chosen.startsWith("/")) {
      return Optional.of(chosen);
    } else if (chosen.isEmpty() && !display) {
      return Optional.empty();
    }
    return new SearchPath(env.getOrDefault("PATH", ""), List.of())
        .find(!chosen.isEmpty() ? chosen : mac ? "open" : "xdg-open");
  }

  private static void open(String program, URI page) {
    try {
      new ProcessBuilder(program, page.toString())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .getOutputStream()
          .close();
    } catch (IOException e) {
      // The address is on the screen.
    }
  }
}
