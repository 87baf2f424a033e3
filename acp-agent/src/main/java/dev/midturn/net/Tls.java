package dev.midturn.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** TLS contexts from PEM files. */
public final class Tls {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END PRIVATE KEY-----");

  private Tls() {}

  /** A server's context. The first certificate in the file is its own. */
  public static SSLContext serving(Path certificateFile, Path keyFile) throws IOException {
    X509Certificate[] chain = certificates(certificateFile);
    try {
      HeldCertificate own =
          new HeldCertificate(
              new KeyPair(chain[0].getPublicKey(), key(keyFile, chain[0])), chain[0]);
      return new HandshakeCertificates.Builder()
          .heldCertificate(own, Arrays.copyOfRange(chain, 1, chain.length))
          .build()
          .sslContext();
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          keyFile + " is not the key of the certificate in " + certificateFile, e);
    }
  }

  /** Trust in the certificates of this file and no others. */
  public static HandshakeCertificates trusting(Path certificateFile) throws IOException {
    HandshakeCertificates.Builder trust = new HandshakeCertificates.Builder();
    Stream.of(certificates(certificateFile)).forEach(trust::addTrustedCertificate);
    return trust.build();
  }

  private static X509Certificate[] certificates(Path file) throws IOException {
    try {
      var found =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(read(file)));
      if (found.isEmpty()) {
        throw new CertificateException();
      }
      return found.toArray(X509Certificate[]::new);
    } catch (CertificateException e) {
      throw new IOException(file + " holds no certificate in PEM form", e);
    }
  }

  /**
   * {@link HeldCertificate#decode} is not used, because it takes only RSA and EC keys, and does not
   * check that the key belongs to the certificate.
   */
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
}
