package dev.midturn.conformance.model;

import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A certificate authority that lasts as long as this process, and vouches only for loopback. */
public final class Authority {
  private final HeldCertificate root =
      new HeldCertificate.Builder().certificateAuthority(0).commonName("Scripted root").build();
  private final HeldCertificate server =
      new HeldCertificate.Builder()
          .signedBy(root)
          .commonName("Scripted model")
          .addSubjectAlternativeName("127.0.0.1")
          .build();

  /** What a client must trust, in PEM form. */
  public String rootPem() {
    return root.certificatePem();
  }

  SSLContext serving() {
    return new HandshakeCertificates.Builder().heldCertificate(server).build().sslContext();
  }
}
