package dev.midturn.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Child;
import dev.midturn.it.BlackBox;
import dev.midturn.model.StubServer;
import java.io.IOException;
import java.net.URI;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

/** Servers whose certificate comes from the root in {@code SSL_CERT_FILE}. */
class CompanyRootIT extends BlackBox {
  private final HeldCertificate root =
      new HeldCertificate.Builder().commonName("Acme").certificateAuthority(0).build();
  private final String trusted = stage.write("root.pem", root.certificatePem()).toString();

  @Test
  void aModelIsReachedOnlyWithIt() {
    try (StubServer server = serverFor("127.0.0.1")) {
      configure("[openai/m]\nbase-url = " + server.url());
      assertThat(with("", "run", "-p", "hi").errors()).contains("CN=Acme", "SSL_CERT_FILE");
      server.says("trusted");
      assertThat(with(trusted, "run", "-p", "hi").output()).contains("trusted");
    }
  }

  @Test
  void soIsTheCatalogue() {
    try (StubServer server = serverFor("127.0.0.1")) {
      server.reply(200, "{\"openai\":{\"models\":{\"m\":{\"limit\":{\"context\":7000}}}}}");
      server.reply(200, "{}");
      configure("catalogue-url = %1$s\n[openai/m]\nbase-url = %1$s".formatted(server.url()));
      assertThat(with(trusted, "models").output()).contains("7,000 tokens");
    }
  }

  @Test
  void soIsAnMcpServerButNotUnderAnotherName() {
    try (StubServer right = serverFor("127.0.0.1");
        StubServer wrong = serverFor("other.example")) {
      right.reply(500, "");
      configure("[mcp right]\nurl = %s\n[mcp wrong]\nurl = %s".formatted(right.url(), wrong.url()));
      model.agree();
      with(trusted, "run", "-p", "hi", "--model", "openai/m", "--base-url", model.url());
      assertThat(right.received())
          .first()
          .matches(request -> request.body().contains("initialize"));
      assertThat(wrong.received()).isEmpty();
    }
  }

  @Test
  void anMcpServerIsReachedThroughTheUsersProxy() throws IOException {
    try (StubServer server = serverFor("mcp.example");
        Tunnel proxy = new Tunnel(URI.create(server.url()).getPort())) {
      server.reply(400, "");
      server.reply(400, "");
      configure("[mcp far]\nurl = https://mcp.example/mcp");
      stage.environment().put("HTTPS_PROXY", proxy.url());
      with(trusted, "mcp");
      assertThat(server.received())
          .satisfiesExactly(
              first -> assertThat(first.body()).contains("initialize"),
              second -> assertThat(second.body()).contains("server/discover"));
    }
  }

  private StubServer serverFor(String host) {
    HeldCertificate own =
        new HeldCertificate.Builder().addSubjectAlternativeName(host).signedBy(root).build();
    return new StubServer(
        new HandshakeCertificates.Builder().heldCertificate(own).build().sslContext());
  }

  @CanIgnoreReturnValue
  private Child with(String certificateFile, String... arguments) {
    stage.environment().put("SSL_CERT_FILE", certificateFile);
    return midturn(arguments);
  }
}
