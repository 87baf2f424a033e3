package dev.midturn.port;

import static java.util.Objects.requireNonNullElse;

import java.lang.module.ModuleDescriptor;

/** The version of this build. */
public final class Version {
  private static final String UNKNOWN = "unpackaged";

  private Version() {}

  /**
   * A jar has the version in its manifest. In a package, midturn is a module, which has it in its
   * descriptor.
   */
  public static String current() {
    ModuleDescriptor module = Version.class.getModule().getDescriptor();
    return module == null
        ? requireNonNullElse(Version.class.getPackage().getImplementationVersion(), UNKNOWN)
        : module.rawVersion().orElse(UNKNOWN);
  }
}
