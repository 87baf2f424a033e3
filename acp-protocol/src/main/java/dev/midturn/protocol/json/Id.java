package dev.midturn.protocol.json;

/**
 * A record that gives a string a name. It is a plain string in JSON.
 *
 * <p>Ids spell out {@code equals} and {@code hashCode}. The JVM generates a record's own at their
 * first call, which would hold up a start or a first steer for some milliseconds each.
 */
public interface Id {
  String value();
}
