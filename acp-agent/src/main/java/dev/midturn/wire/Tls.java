package dev.midturn.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS contexts from PEM files. */
public final class Tls {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END PRIVATE KEY-----");

  private Tls() {}

  /** A server's context. The first certificate in the file is its own. */
  public static SSLContext serving(Path certificateFile, Path keyFile) throws IOException {
    Certificate[] chain = certificates(certificateFile);
    try {
      char[] noPassword = {};
      KeyStore store = emptyStore();
      store.setKeyEntry("server", key(keyFile, chain[0]), noPassword, chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, noPassword);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          keyFile + " is not the key of the certificate in " + certificateFile, e);
    }
  }

  /** A client's context, which trusts the certificates in this file and no others. */
  public static SSLContext trusting(Path certificateFile) throws IOException {
    try {
      KeyStore store = emptyStore();
      for (Certificate certificate : certificates(certificateFile)) {
        store.setCertificateEntry("trusted" + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot trust " + certificateFile + ": " + e.getMessage(), e);
    }
  }

  private static Certificate[] certificates(Path file) throws IOException {
    try {
      var found =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(read(file)));
      if (found.isEmpty()) {
        throw new CertificateException();
      }
      return found.toArray(Certificate[]::new);
    } catch (CertificateException e) {
      throw new IOException(file + " holds no certificate in PEM form", e);
    }
  }

  private static PrivateKey key(Path file, Certificate certificate)
      throws IOException, GeneralSecurityException {
    Matcher pem = PKCS8.matcher(new String(read(file), UTF_8));
    if (!pem.find()) {
      throw new IOException(
          file + " holds no unencrypted PKCS #8 key; `openssl pkey -in OLD -out NEW` converts one");
    }
    String algorithm = certificate.getPublicKey().getAlgorithm();
    PrivateKey key =
        KeyFactory.getInstance(algorithm)
            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    // A wrong key would otherwise show only as a failed handshake at each client.
    Signature proof =
        Signature.getInstance(
            switch (algorithm) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> algorithm;
            });
    proof.initSign(key);
    byte[] signed = proof.sign();
    proof.initVerify(certificate.getPublicKey());
    if (!proof.verify(signed)) {
      throw new InvalidKeySpecException();
    }
    return key;
  }

  private static byte[] read(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException(file + " does not exist or is not a readable file");
    }
    return Files.readAllBytes(file);
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
