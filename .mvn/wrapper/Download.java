import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Saves URL as FILE if it has the given SHA-256, so that mvnw needs nothing but a JDK. */
final class Download {
  public static void main(String[] args) throws Exception {
    try (InputStream in = URI.create(args[0]).toURL().openStream()) {
      byte[] archive = in.readAllBytes();
      String sum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(archive));
      if (!sum.equals(args[2])) {
        System.err.println("mvnw: " + args[0] + " has SHA-256 " + sum + ", not " + args[2]);
        System.exit(1);
      }
      Files.write(Path.of(args[1]), archive);
    }
  }
}
