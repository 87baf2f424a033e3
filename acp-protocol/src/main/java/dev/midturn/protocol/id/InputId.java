package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Names an input within its session. Sending the same one again is a retry, not new input. */
public record InputId(String value) implements Id {
  /** The form that midturn accepts, in the words of its errors. */
  public static final String FORM = "1 to 64 letters, digits, '_' or '-'";

  private static final Pattern WELL_FORMED = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  /** A fresh id, short enough to type. It has no hyphen, which zcoder's server mishandles. */
  public static InputId random() {
    return new InputId(
        "in_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12));
  }

  public boolean isWellFormed() {
    return WELL_FORMED.matcher(value).matches();
  }

  @Override
  public String toString() {
    return value;
  }
}
