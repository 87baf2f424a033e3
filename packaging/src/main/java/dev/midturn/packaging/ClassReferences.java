package dev.midturn.packaging;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Finds the types that a class file names. */
final class ClassReferences extends Remapper {
  private final Set<String> types = new HashSet<>();

  private ClassReferences() {
    super(Opcodes.ASM9);
  }

  /** They are spelled as in {@code java/util/Map$Entry}. */
  static Set<String> in(byte[] classFile) {
    ClassReferences references = new ClassReferences();
    new ClassReader(classFile)
        .accept(
            new ClassRemapper(new ClassWriter(0), references),
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return references.types;
  }

  @Override
  public String map(String type) {
    types.add(type);
    return type;
  }
}
