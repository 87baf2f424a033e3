package dev.midturn.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts a server that {@code SSL_CERT_FILE}, Java or the operating system trusts. Companies put
 * their root certificate in any one of the three, and a package's own Java knows only the public
 * roots. Reading a hundred roots is slow, so each store is read only if those before it fail.
 */
public final class TrustedRoots implements X509TrustManager {
  /** Where Debian, Fedora, SUSE, and Alpine and macOS keep the system's roots. */
  private static final List<String> SYSTEM_BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  private static final String KEYCHAIN = "KeychainStore";
  private static final TrustedRoots OF_PROCESS = new TrustedRoots(System.getenv(), SYSTEM_BUNDLES);

  @FunctionalInterface
  private interface Reader {
    X509TrustManager read() throws IOException, GeneralSecurityException;
  }

  /** One store of roots, read at its first use. */
  private static final class Store {
    private final Reader reader;
    private @Nullable X509TrustManager roots;

    Store(Reader reader) {
      this.reader = reader;
    }

    synchronized X509TrustManager roots() throws IOException, GeneralSecurityException {
      if (roots == null) {
        roots = reader.read();
      }
      return roots;
    }
  }

  private final List<Store> stores = new ArrayList<>();

  TrustedRoots(Map<String, String> env, List<String> systemBundles) {
    String named = env.getOrDefault("SSL_CERT_FILE", "");
    if (!named.isBlank()) {
      stores.add(new Store(() -> Tls.trusting(Path.of(named)).trustManager()));
    }
    stores.add(new Store(() -> managerOf(null)));
    // Whoever gives Java a trust store has chosen it in place of the system's.
    if (System.getProperty("javax.net.ssl.trustStore") == null) {
      systemBundles.stream()
          .map(Path::of)
          .filter(Files::isReadable)
          .findFirst()
          .ifPresent(bundle -> stores.add(new Store(() -> Tls.trusting(bundle).trustManager())));
      if (System.getProperty("os.name").startsWith("Mac")) {
        stores.add(new Store(TrustedRoots::keychain));
      }
    }
  }

  public static TrustedRoots ofThisProcess() {
    return OF_PROCESS;
  }

  /** A context for clients that trust these roots. */
  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {this}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has TLS", e);
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    Exception first = null;
    for (Store store : stores) {
      try {
        store.roots().checkServerTrusted(chain, authType);
        return;
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        // An empty store fails with a RuntimeException.
        first = first == null ? e : first;
      }
    }
    throw new CertificateException(
        ("%s. If %s is your company's authority, add its root certificate to the system's store,"
                + " or name its file in SSL_CERT_FILE")
            .formatted(
                first == null ? "" : first.getMessage(),
                chain[chain.length - 1].getIssuerX500Principal()));
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("These roots are for checking servers");
  }

  /** Only a server announces its issuers, and listing them would read every store. */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  private static X509TrustManager keychain() throws IOException, GeneralSecurityException {
    KeyStore keychain = KeyStore.getInstance(KEYCHAIN);
    keychain.load(null, null);
    return managerOf(keychain);
  }

  /** Null stands for Java's own store. */
  private static X509TrustManager managerOf(@Nullable KeyStore roots)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(roots);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
