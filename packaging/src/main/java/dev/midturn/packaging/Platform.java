package dev.midturn.packaging;

import java.util.List;

/** What there are packages for, as the ACP registry, npm and two libraries each spell it. */
enum Platform {
  LINUX_X86_64(
      "linux-x86_64",
      "linux",
      "x64",
      "Linux/x86_64/libsqlitejdbc.so",
      "Linux/x86_64/libjlinenative.so"),
  LINUX_ARM(
      "linux-aarch64",
      "linux",
      "arm64",
      "Linux/aarch64/libsqlitejdbc.so",
      "Linux/arm64/libjlinenative.so"),
  MACOS_X86_64(
      "darwin-x86_64",
      "darwin",
      "x64",
      "Mac/x86_64/libsqlitejdbc.dylib",
      "Mac/x86_64/libjlinenative.jnilib"),
  MACOS_ARM(
      "darwin-aarch64",
      "darwin",
      "arm64",
      "Mac/aarch64/libsqlitejdbc.dylib",
      "Mac/arm64/libjlinenative.jnilib");

  final String registryName;
  final String npmOs;
  final String npmCpu;
  private final String sqlite;
  private final String jline;

  Platform(String registryName, String npmOs, String npmCpu, String sqlite, String jline) {
    this.registryName = registryName;
    this.npmOs = npmOs;
    this.npmCpu = npmCpu;
    this.sqlite = sqlite;
    this.jline = jline;
  }

  static Platform current() {
    String os = System.getProperty("os.name");
    String arch = System.getProperty("os.arch");
    return switch (os + " " + arch) {
      case "Linux amd64" -> LINUX_X86_64;
      case "Linux aarch64" -> LINUX_ARM;
      case "Mac OS X x86_64" -> MACOS_X86_64;
      case "Mac OS X aarch64" -> MACOS_ARM;
      default ->
          throw new IllegalArgumentException("There is no package for " + os + " on " + arch);
    };
  }

  String npmPackage() {
    return "midturn-" + npmOs + "-" + npmCpu;
  }

  /** Their paths in the agent's jar. */
  List<String> nativeLibraries() {
    return List.of("org/sqlite/native/" + sqlite, "org/jline/nativ/" + jline);
  }
}
