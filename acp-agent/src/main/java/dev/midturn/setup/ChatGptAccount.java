package dev.midturn.setup;

import dev.midturn.auth.ChatGptSignIn;
import dev.midturn.auth.SavedSignIn;
import dev.midturn.config.Provider;
import dev.midturn.config.Settings;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** Signs the user in to ChatGPT and out again, at a terminal. */
public final class ChatGptAccount {
  private final Interview user;
  private final Map<String, String> env;
  private final SavedSignIn saved;
  private final ChatGptSignIn signIn;

  public ChatGptAccount(Interview user, Settings settings, Map<String, String> env) {
    this.user = user;
    this.env = env;
    URI api = Provider.CHATGPT.defaultUrl();
    Path folder = settings.home().signIns();
    this.saved = new SavedSignIn(folder, api, settings.proxyFor(ChatGptSignIn.ISSUER));
    this.signIn = new ChatGptSignIn(ChatGptSignIn.ISSUER, api, folder, saved);
  }

  public void signOut() throws IOException {
    boolean signedIn = saved.exists();
    boolean revoked = signIn.signOut();
    user.say(
        !signedIn
            ? "You were not signed in to ChatGPT."
            : revoked
                ? "Signed out of ChatGPT."
                : "The tokens are deleted, but OpenAI did not confirm that they are revoked. Disconnect midturn in ChatGPT's settings.");
  }

  void signIn() throws IOException, ModelException {
    if (saved.exists()
        && !user.ask("You have signed in to ChatGPT before. Sign in again? (y, or Enter for no)")
            .matches("(?i)y(es)?")) {
      return;
    }
    try {
      user.say(
          "Signed in as %s. Requests now count against your ChatGPT plan; see https://chatgpt.com/settings/usage."
              .formatted(signIn.run(new UsersBrowser(user, env))));
    } catch (IOException e) {
      throw new ModelException(
          ModelException.Kind.KEY_REFUSED,
          "The sign-in failed: "
              + e.getMessage()
              + ". To change accounts, run `midturn setup --sign-out` first.");
    }
  }
}
