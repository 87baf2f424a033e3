package dev.midturn.front.server;

import java.net.InetAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where a server listens. With {@code port} 0 it takes any free one. */
public record Address(InetAddress host, int port, @Nullable SSLContext tls) {}
