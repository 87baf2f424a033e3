package dev.midturn.protocol.json;

/** A record that gives a string a name. It is a plain string in JSON. */
public interface Id {
  String value();
}
