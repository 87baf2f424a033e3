package dev.midturn.conformance.bench;

/** Something that an experiment records: megabytes, a count, or else milliseconds. */
enum Quantity {
  INITIALIZE,
  FIRST_TOKEN,
  MEMORY,
  ACKNOWLEDGE,
  NEXT_REQUEST,
  RELAY,
  CANCEL_STREAM,
  CANCEL_COMMAND,
  ACKNOWLEDGE_SHORT,
  ACKNOWLEDGE_LONG,
  LOAD_SHORT,
  LOAD_LONG,
  SERVE_LOST,
  SERVE_ACKNOWLEDGE,
  SERVE_MEMORY;

  String unit() {
    return switch (this) {
      case MEMORY, SERVE_MEMORY -> " MB";
      case SERVE_LOST -> "";
      default -> " ms";
    };
  }
}
