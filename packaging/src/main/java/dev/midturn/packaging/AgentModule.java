package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes one open module of the agent and its libraries, so that they can be linked into the
 * runtime. That is what lets a package bring its class-data archive: the JVM refuses an archive
 * whose jar has another modification time, and no installer keeps those, but of its own modules it
 * checks only the size.
 */
final class AgentModule {
  static final String NAME = "dev.midturn";

  /**
   * What the libraries need, in the parts of them that are used. Whatever midturn's own classes
   * name is added to these.
   */
  private static final Set<String> FOR_LIBRARIES =
      Set.of(
          "java.base",
          "java.desktop",
          "java.logging",
          "java.management",
          "java.naming",
          "java.sql",
          "jdk.charsets",
          "jdk.net",
          "jdk.unsupported");

  private static final String SERVICES = "META-INF/services/";
  private static final String SERVICE_LOADER = "java/util/ServiceLoader";

  private final AgentJar jar;

  /** The JDK's module for each package that it exports. */
  private final Map<String, String> exporters = new HashMap<>();

  private final Set<String> required = new TreeSet<>(FOR_LIBRARIES);

  AgentModule(AgentJar jar) throws IOException {
    this.jar = jar;
    for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
      for (ModuleDescriptor.Exports exports : module.descriptor().exports()) {
        if (!exports.isQualified()) {
          exporters.put(exports.source(), module.descriptor().name());
        }
      }
    }
    for (String file : jar.classes()) {
      if (file.startsWith("dev/midturn/")) {
        for (String type : ClassReferences.in(jar.content(file))) {
          required.add(exporters.getOrDefault(packageOf(type), "java.base"));
        }
      }
    }
  }

  void write(String version, Path file) throws IOException {
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      out.putNextEntry(new ZipEntry("module-info.class"));
      out.write(descriptor(version));
      for (String name : jar.classesAndResources()) {
        out.putNextEntry(new ZipEntry(name));
        out.write(jar.content(name));
      }
    }
  }

  private byte[] descriptor(String version) throws IOException {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, Opcodes.ACC_MODULE, "module-info", null, null, null);
    ModuleVisitor module = writer.visitModule(NAME, Opcodes.ACC_OPEN, version);
    required.forEach(name -> module.visitRequire(name, 0, null));
    Map<String, List<String>> providers = providers();
    providers.forEach(
        (service, types) -> module.visitProvide(service, types.toArray(String[]::new)));
    Set<String> used = possibleServices();
    used.addAll(providers.keySet());
    used.forEach(module::visitUse);
    return writer.toByteArray();
  }

  /** A library may also offer a service to another library, which is not here. */
  private Map<String, List<String>> providers() throws IOException {
    Map<String, List<String>> providers = new TreeMap<>();
    for (String file : jar.classesAndResources()) {
      if (file.startsWith(SERVICES)) {
        String service = file.substring(SERVICES.length()).replace('.', '/');
        List<String> types =
            new String(jar.content(file), UTF_8)
                .lines()
                .map(line -> line.replaceFirst("#.*", "").strip().replace('.', '/'))
                .filter(type -> jar.has(type + ".class"))
                .distinct()
                .toList();
        if (isPresent(service) && !types.isEmpty()) {
          providers.put(service, types);
        }
      }
    }
    return providers;
  }

  /**
   * A module fails when it looks for a service that it has not declared, even for one that nobody
   * provides. Declaring too many is harmless, so this is every type named by a class that looks.
   */
  private Set<String> possibleServices() throws IOException {
    Set<String> types = new TreeSet<>();
    for (String file : jar.classes()) {
      byte[] content = jar.content(file);
      if (new String(content, ISO_8859_1).contains(SERVICE_LOADER)) {
        ClassReferences.in(content).stream().filter(this::isPresent).forEach(types::add);
      }
    }
    return types;
  }

  private boolean isPresent(String type) {
    String exporter = exporters.get(packageOf(type));
    return exporter == null ? jar.has(type + ".class") : required.contains(exporter);
  }

  private static String packageOf(String type) {
    return type.substring(0, Math.max(type.lastIndexOf('/'), 0)).replace('/', '.');
  }
}
