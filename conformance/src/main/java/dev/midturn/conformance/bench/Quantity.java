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
  NOW_STREAM,
  NOW_COMMAND,
  SHELL_STEER,
  SEARCH_WORD,
  SEARCH_PATTERN,
  RIPGREP_WORD,
  RIPGREP_PATTERN,
  CHECKPOINTS_SMALL,
  CHECKPOINTS_LARGE,
  STATUS_SMALL,
  STATUS_LARGE,
  NEXT_REQUEST_SHORT,
  NEXT_REQUEST_LONG,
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
