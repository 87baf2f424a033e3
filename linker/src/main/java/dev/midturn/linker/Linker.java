package dev.midturn.linker;

import dev.midturn.protocol.annotation.Annotations;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;

/**
 * The JVM generates code when it first meets a lambda, a record's {@code equals} or an annotation.
 * That would be a third of midturn's start, and a stall in each thing that a user does for the
 * first time. This writes the code and the annotations into the jar, along with each {@link
 * Shortcut}.
 */
public final class Linker {
  private static final String OWN = "dev/midturn/";

  /** What every start runs. */
  private static final List<String> FOLDERS = List.of(OWN, "org/sqlite/", "okhttp3/", "okio/");

  private final ClassLoader classes;
  private final List<Shortcut> shortcuts;
  private final List<Shortcut> unused;

  Linker(ClassLoader classes, List<Shortcut> shortcuts) {
    this.classes = classes;
    this.shortcuts = shortcuts;
    this.unused = new ArrayList<>(shortcuts);
  }

  /** The arguments are the jar to read and the jar to write. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Path unlinked = Path.of(args[0]);
    Path partial = Path.of(args[1] + ".partial"); // The launcher takes any jar for a whole one.
    Files.copy(unlinked, partial, StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem jar = FileSystems.newFileSystem(partial);
        URLClassLoader classes =
            new URLClassLoader(
                new URL[] {unlinked.toUri().toURL()}, Linker.class.getClassLoader())) {
      Linker linker = new Linker(classes, Shortcut.all(classes));
      for (String folder : FOLDERS) {
        linker.linkAll(jar.getPath(folder));
      }
      linker.requireAllShortcutsUsed();
    }
    Files.move(partial, Path.of(args[1]), StandardCopyOption.ATOMIC_MOVE);
  }

  /** The class as it is linked and the classes of its lambdas, by their internal names. */
  Map<String, byte[]> link(byte[] classFile) throws ClassNotFoundException {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    if (type.name.startsWith(OWN)) {
      storeAnnotations(type);
    }
    for (Shortcut shortcut : shortcuts) {
      if (shortcut.applyTo(type)) {
        unused.remove(shortcut);
      }
    }
    RecordMethods.spellOut(type);
    Map<String, byte[]> linked = new HashMap<>();
    for (ClassNode lambda : Lambda.extractAll(type)) {
      linked.put(lambda.name, bytesOf(lambda));
    }
    linked.put(type.name, bytesOf(type));
    return linked;
  }

  /** So a library that has changed is looked at again, and does not quietly slow the start. */
  void requireAllShortcutsUsed() {
    if (!unused.isEmpty()) {
      throw new IllegalStateException(
          "Nothing calls " + unused.get(0).method() + "; correct Shortcut");
    }
  }

  private void linkAll(Path folder) throws IOException, ClassNotFoundException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).sorted().toList()) {
        for (Map.Entry<String, byte[]> linked : link(Files.readAllBytes(file)).entrySet()) {
          Files.write(file.getFileSystem().getPath(linked.getKey() + ".class"), linked.getValue());
        }
      }
    }
  }

  private void storeAnnotations(ClassNode type) throws ClassNotFoundException {
    String name = Type.getObjectType(type.name).getClassName();
    GeneratorAdapter code =
        new GeneratorAdapter(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            Method.getMethod("String " + Annotations.LISTING + "()"),
            null,
            null,
            type);
    code.push(Annotations.listing(Class.forName(name, false, classes)));
    code.returnValue();
  }

  private static byte[] bytesOf(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }
}
