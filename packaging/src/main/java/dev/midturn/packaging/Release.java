package dev.midturn.packaging;

/** One version for one platform. {@code repository} is the web address of its GitHub repository. */
record Release(String version, Platform platform, String repository) {
  static final String NAME = "midturn";
  static final String DESCRIPTION = "A coding agent that takes your input while it works";
  static final String LICENCE = "MIT";
  static final String LAUNCHER = "bin/midturn";

  String archiveName() {
    return NAME + "-" + version + "-" + platform.registryName + ".tar.gz";
  }

  String archiveUrl() {
    return repository + "/releases/download/v" + version + "/" + archiveName();
  }

  String licenceUrl() {
    return repository + "/blob/v" + version + "/LICENSE";
  }
}
