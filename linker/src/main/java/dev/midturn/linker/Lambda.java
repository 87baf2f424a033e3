package dev.midturn.linker;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One lambda or method reference, as the class that {@link java.lang.invoke.LambdaMetafactory}
 * would make of it. That class holds the captured values, and hands them with its arguments to a
 * bridge in the {@code owner}, which has the right to call the body.
 */
record Lambda(ClassNode owner, int number, InvokeDynamicInsnNode site) {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final String FACTORY = "capture";

  /** Replaces each lambda of {@code owner} by a call to a class of its own, and returns those. */
  static List<ClassNode> extractAll(ClassNode owner) {
    List<ClassNode> classes = new ArrayList<>();
    for (MethodNode method : List.copyOf(owner.methods)) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        // A serializable lambda has another factory, and is left to the JVM.
        if (instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getName().equals("metafactory")) {
          Lambda lambda = new Lambda(owner, classes.size(), site);
          lambda.addBridge();
          classes.add(lambda.toClass());
          method.instructions.set(
              site,
              new MethodInsnNode(
                  INVOKESTATIC, lambda.self().getInternalName(), FACTORY, site.desc));
        }
      }
    }
    return classes;
  }

  private ClassNode toClass() {
    ClassNode type = new ClassNode();
    type.visit(
        owner.version,
        ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
        self().getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {Type.getReturnType(site.desc).getInternalName()});
    Type[] captured = captured();
    Method constructor = new Method("<init>", Type.VOID_TYPE, captured);

    GeneratorAdapter factory =
        new GeneratorAdapter(ACC_STATIC, new Method(FACTORY, site.desc), null, null, type);
    factory.newInstance(self());
    factory.dup();
    factory.loadArgs();
    factory.invokeConstructor(self(), constructor);
    factory.returnValue();

    GeneratorAdapter init = new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, type);
    GeneratorAdapter call =
        new GeneratorAdapter(
            ACC_PUBLIC, new Method(site.name, erased().getDescriptor()), null, null, type);
    init.loadThis();
    init.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int i = 0; i < captured.length; i++) {
      String field = "captured" + i;
      type.visitField(ACC_PRIVATE | ACC_FINAL, field, captured[i].getDescriptor(), null, null);
      init.loadThis();
      init.loadArg(i);
      init.putField(self(), field, captured[i]);
      call.loadThis();
      call.getField(self(), field, captured[i]);
    }
    init.returnValue();
    call.loadArgs();
    call.visitMethodInsn(
        INVOKESTATIC, owner.name, bridge().getName(), bridge().getDescriptor(), isInInterface());
    call.returnValue();
    return type;
  }

  private void addBridge() {
    Handle body = (Handle) site.bsmArgs[1];
    Type declared = (Type) site.bsmArgs[2];
    Type bodyOwner = Type.getObjectType(body.getOwner());
    boolean constructs = body.getTag() == H_NEWINVOKESPECIAL;
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
    GeneratorAdapter code =
        new GeneratorAdapter(
            ACC_STATIC | ACC_SYNTHETIC | (isInInterface() ? ACC_PUBLIC : 0),
            bridge(),
            null,
            null,
            owner);
    if (constructs) {
      code.newInstance(bodyOwner);
      code.dup();
    } else if (body.getTag() != H_INVOKESTATIC) {
      wanted.add(0, bodyOwner);
    }
    int captured = captured().length;
    for (int i = 0; i < wanted.size(); i++) {
      code.loadArg(i);
      if (i >= captured) {
        Type argument = declared.getArgumentTypes()[i - captured];
        convert(code, erased().getArgumentTypes()[i - captured], argument);
        convert(code, argument, wanted.get(i));
      }
    }
    code.visitMethodInsn(
        opcode(body), body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
    // A result that nobody wants is dropped by the return.
    if (!erased().getReturnType().equals(Type.VOID_TYPE)) {
      convert(
          code,
          constructs ? bodyOwner : Type.getReturnType(body.getDesc()),
          erased().getReturnType());
    }
    code.returnValue();
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    } else if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (!isPrimitive(to)) {
      code.checkCast(to);
    } else if (from.equals(Type.getType(Character.class))) { // The one wrapper that is no Number.
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else {
      code.unbox(to);
    }
  }

  private static int opcode(Handle body) {
    return switch (body.getTag()) {
      case H_INVOKESTATIC -> INVOKESTATIC;
      case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
      case H_INVOKEINTERFACE -> INVOKEINTERFACE;
      case H_INVOKESPECIAL, H_NEWINVOKESPECIAL -> INVOKESPECIAL;
      default -> throw new IllegalArgumentException("Not a method: " + body);
    };
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private Type self() {
    return Type.getObjectType(owner.name + "$$Lambda" + number);
  }

  private Method bridge() {
    return new Method(
        "lambda$bridge" + number,
        erased().getReturnType(),
        Stream.concat(Stream.of(captured()), Stream.of(erased().getArgumentTypes()))
            .toArray(Type[]::new));
  }

  private Type[] captured() {
    return Type.getArgumentTypes(site.desc);
  }

  /** The signature of the interface's method. */
  private Type erased() {
    return (Type) site.bsmArgs[0];
  }

  private boolean isInInterface() {
    return (owner.access & ACC_INTERFACE) != 0;
  }
}
