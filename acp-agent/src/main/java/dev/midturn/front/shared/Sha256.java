package dev.midturn.front.shared;

import okio.ByteString;

/** The digest of a text, in hexadecimal. */
public final class Sha256 {
  private Sha256() {}

  public static String hex(String text) {
    return ByteString.encodeUtf8(text).sha256().hex();
  }
}
