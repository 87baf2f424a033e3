package dev.midturn.packaging;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Map;

/**
 * The ACP registry's {@code agent.json}. It offers only the archive: started through {@code npx},
 * the agent would have npm's own process above it.
 */
record RegistryEntry(
    String id,
    String name,
    String version,
    String description,
    String repository,
    String license,
    @SerializedName("license_url") String licenseUrl,
    Distribution distribution) {

  record Distribution(Map<String, Binary> binary) {}

  record Binary(String archive, String sha256, String cmd, List<String> args) {}

  static RegistryEntry of(Release release, String archiveSha256) {
    Binary binary =
        new Binary(
            release.archiveUrl(),
            archiveSha256,
            "./" + Release.NAME + "/" + Release.LAUNCHER,
            List.of("acp"));
    return new RegistryEntry(
        Release.NAME,
        Release.NAME,
        release.version(),
        Release.DESCRIPTION,
        release.repository(),
        Release.LICENCE,
        release.licenceUrl(),
        new Distribution(Map.of(release.platform().registryName, binary)));
  }
}
