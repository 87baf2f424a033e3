package dev.midturn.net;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustedRootsTest {
  @TempDir Path folder;
  private final HeldCertificate company = authority("Acme");
  private final HeldCertificate server = new HeldCertificate.Builder().signedBy(company).build();

  @Test
  void aRootInTheVariableOrInTheSystemsBundleIsEnough() throws IOException {
    String ours = saved(company);
    String other = saved(authority("Other"));
    assertThatCode(() -> check(ours, other)).doesNotThrowAnyException();
    assertThatCode(() -> check(other, ours)).doesNotThrowAnyException();
    assertThatCode(() -> check("", ours)).doesNotThrowAnyException();
  }

  @Test
  void aRootOfTheSameNameIsNotAndTheErrorSaysWhatToDo() throws IOException {
    String impostor = saved(authority("Acme"));
    assertThatThrownBy(() -> check(impostor, impostor))
        .isInstanceOf(CertificateException.class)
        .hasMessageContainingAll("CN=Acme", "SSL_CERT_FILE");
    assertThatThrownBy(() -> check("/no/such.pem", impostor))
        .hasMessageContaining("/no/such.pem does not exist");
  }

  private void check(String variable, String bundle) throws CertificateException {
    new TrustedRoots(Map.of("SSL_CERT_FILE", variable), List.of("/no/such/bundle", bundle))
        .checkServerTrusted(new X509Certificate[] {server.certificate()}, "UNKNOWN");
  }

  private String saved(HeldCertificate root) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "", ".pem"), root.certificatePem())
        .toString();
  }

  private static HeldCertificate authority(String name) {
    return new HeldCertificate.Builder().commonName(name).certificateAuthority(0).build();
  }
}
