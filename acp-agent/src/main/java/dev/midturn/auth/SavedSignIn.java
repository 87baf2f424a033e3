package dev.midturn.auth;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Token;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Value;
import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The tokens for one address, in a file that only their owner can read.
 *
 * <p>A refresh token may work only once, and an editor runs a process for each thread. So tokens
 * are renewed under a lock that all processes share, and whoever gets it second finds the new ones.
 */
public final class SavedSignIn {
  /** A file lock belongs to the process, so its threads need a lock of their own. */
  private static final Map<Path, Object> MONITORS = new ConcurrentHashMap<>();

  private final Path file;
  private final OAuthHttp http;

  /** The tokens are found only under the very {@code address} that they were issued for. */
  public SavedSignIn(Path folder, URI address, @Nullable Value proxy) {
    this.file = folder.resolve(Folders.digestOf(address) + ".json");
    this.http = new OAuthHttp(proxy);
  }

  public boolean exists() {
    return Files.exists(file);
  }

  /**
   * A token to send now. It is renewed if it is about to expire, or is the one that a server has
   * just {@code refused}.
   *
   * @throws SignInException if the user has to sign in
   */
  public String accessToken(@Nullable String refused, AbortSignal abort) throws IOException {
    Credential saved = read();
    if (!needsRenewal(saved, refused)) {
      return saved.accessToken();
    }
    // On a thread of its own, so that a cancel cannot come between the rotation and the save.
    CompletableFuture<String> renewed =
        Daemons.call("token-renewal", () -> locked(() -> renew(refused)));
    try {
      return abort.await(renewed);
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  /** Deletes the tokens. Returns whether their server has confirmed that they no longer work. */
  public boolean signOut() throws IOException {
    return locked(
        () -> {
          try {
            return revoke(read());
          } catch (IOException e) {
            return false;
          } finally {
            Files.deleteIfExists(file);
          }
        });
  }

  OAuthHttp http() {
    return http;
  }

  void save(Credential credential) throws IOException {
    var unused = locked(() -> write(credential));
  }

  private String renew(@Nullable String refused) throws IOException {
    Credential saved = read();
    if (!needsRenewal(saved, refused)) {
      return saved.accessToken();
    } else if (saved.refreshToken() == null) {
      throw new SignInException("the sign-in has expired");
    }
    RefreshTokenGrant grant = new RefreshTokenGrant(new RefreshToken(saved.refreshToken()));
    return write(
            Credential.of(
                saved.client(),
                http.tokens(saved.client(), grant).getTokens(),
                saved.refreshToken()))
        .accessToken();
  }

  private boolean revoke(Credential saved) throws IOException {
    String endpoint = saved.client().revocationEndpoint();
    Token token =
        saved.refreshToken() == null
            ? new BearerAccessToken(saved.accessToken())
            : new RefreshToken(saved.refreshToken());
    return endpoint != null
        && http.send(saved.client().revocation(URI.create(endpoint), token).toHTTPRequest())
            .indicatesSuccess();
  }

  private static boolean needsRenewal(Credential saved, @Nullable String refused) {
    return saved.accessToken().equals(refused) || (saved.isDue() && saved.refreshToken() != null);
  }

  private Credential read() throws IOException {
    try {
      return Json.read(Files.readString(file), Credential.class);
    } catch (NoSuchFileException e) {
      throw new SignInException("you are not signed in");
    } catch (JsonException e) {
      throw new SignInException(file + " is damaged");
    }
  }

  private Credential write(Credential credential) throws IOException {
    OwnerOnly.replace(file, Json.write(credential));
    return credential;
  }

  private <T> T locked(IOSupplier<T> change) throws IOException {
    Path lockFile = file.resolveSibling(file.getFileName() + ".lock");
    OwnerOnly.createFolder(requireNonNull(file.getParent()));
    synchronized (MONITORS.computeIfAbsent(file, first -> new Object())) {
      try (FileChannel channel = FileChannel.open(lockFile, Set.of(CREATE, WRITE), OwnerOnly.FILE);
          FileLock lock = channel.lock()) {
        return change.get();
      }
    }
  }
}
