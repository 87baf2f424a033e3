package dev.midturn.linker;

import dev.midturn.protocol.json.LinkedRecord;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;

/**
 * The {@code equals} and {@code hashCode} that {@link java.lang.runtime.ObjectMethods} would make,
 * and the method of a {@link LinkedRecord}.
 */
record RecordMethods(Type self, List<RecordComponentNode> components, GeneratorAdapter code) {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type OBJECTS = Type.getType(Objects.class);

  /** Does nothing unless {@code type} is a record. Methods that it declares itself stay. */
  static void spellOut(ClassNode type) {
    if (!"java/lang/Record".equals(type.superName)) {
      return;
    }
    for (MethodNode method : type.methods) {
      if (method.name.equals("equals") && isGenerated(method)) {
        rewriting(type, method).writeEquals();
      } else if (method.name.equals("hashCode") && isGenerated(method)) {
        rewriting(type, method).writeHashCode();
      }
    }
    MethodNode values =
        new MethodNode(
            Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC,
            "componentValues",
            "()[Ljava/lang/Object;",
            null,
            null);
    rewriting(type, values).writeComponentValues();
    type.methods.add(values);
    type.interfaces.add(Type.getInternalName(LinkedRecord.class));
  }

  private static RecordMethods rewriting(ClassNode type, MethodNode method) {
    method.instructions.clear();
    method.localVariables = null;
    return new RecordMethods(
        Type.getObjectType(type.name),
        Objects.requireNonNullElse(type.recordComponents, List.of()),
        new GeneratorAdapter(method, method.access, method.name, method.desc));
  }

  private static boolean isGenerated(MethodNode method) {
    return Stream.of(method.instructions.toArray())
        .anyMatch(
            instruction ->
                instruction instanceof InvokeDynamicInsnNode site
                    && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods"));
  }

  private void writeEquals() {
    Label differs = code.newLabel();
    code.loadArg(0);
    code.instanceOf(self);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (RecordComponentNode component : components) {
      code.loadThis();
      readBoxed(component);
      code.loadArg(0);
      code.checkCast(self);
      readBoxed(component);
      code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
      code.ifZCmp(GeneratorAdapter.EQ, differs);
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    code.visitFrame(
        Opcodes.F_NEW, 2, new Object[] {self.getInternalName(), OBJECT.getInternalName()}, 0, null);
    code.push(false);
    code.returnValue();
  }

  private void writeHashCode() {
    code.push(0);
    for (RecordComponentNode component : components) {
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      readBoxed(component);
      code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  private void writeComponentValues() {
    code.push(components.size());
    code.newArray(OBJECT);
    for (int i = 0; i < components.size(); i++) {
      code.dup();
      code.push(i);
      code.loadThis();
      readBoxed(components.get(i));
      code.arrayStore(OBJECT);
    }
    code.returnValue();
  }

  /** A wrapper compares and hashes as a record does its primitive, NaN and -0.0 included. */
  private void readBoxed(RecordComponentNode component) {
    Type type = Type.getType(component.descriptor);
    code.getField(self, component.name, type);
    code.valueOf(type);
  }
}
