package dev.midturn.packaging;

import com.google.gson.GsonBuilder;

/** Writes a record as a JSON file that people read too. Null components are left out. */
final class Json {
  private Json() {}

  static String of(Record value) {
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(value)
        + "\n";
  }
}
