package dev.midturn.linker;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What takes the place of a slow call that a library makes as it loads. A program that has the jar
 * on its class path may use these libraries too, so a shortcut takes no feature away.
 *
 * @param callers how the names of the classes start in which the call is replaced
 * @param method its class and name
 */
record Shortcut(String callers, String method, Function<MethodInsnNode, InsnList> replacement) {
  private static final String SQLITE = "org/sqlite/";
  private static final String LOADER = SQLITE + "SQLiteJDBCLoader";
  private static final String CONFIG = SQLITE + "SQLiteConnectionConfig";
  private static final String DATE_FORMAT = SQLITE + "date/FastDateFormat";
  private static final String PLATFORMS = "okhttp3/internal/platform/PlatformRegistry";
  private static final String LOGGER = "java/util/logging/Logger";

  static List<Shortcut> all(ClassLoader jar) throws ReflectiveOperationException {
    Object version = jar.loadClass(LOADER.replace('/', '.')).getMethod("getVersion").invoke(null);
    InsnNode no = new InsnNode(Opcodes.ICONST_0);
    return List.of(
        // Reading it would open the jar, of which a start otherwise needs nothing.
        answer("", LOADER + ".getVersion", new LdcInsnNode(version)),
        // It looks for copies of the native library, of which midturn leaves none.
        answer(SQLITE, LOADER + ".cleanup", new InsnNode(Opcodes.NOP)),
        // The format of dates is made when a date is read, and not for each connection.
        answer(CONFIG, DATE_FORMAT + ".getInstance", new InsnNode(Opcodes.ACONST_NULL)),
        new Shortcut(SQLITE, CONFIG + ".getDateFormat", call -> dateFormatOfTheConfig()),
        // The jar has none of these, and asking loads every security provider.
        answer(PLATFORMS, PLATFORMS + ".isConscryptPreferred", no),
        answer(PLATFORMS, PLATFORMS + ".isBouncyCastlePreferred", no),
        answer(PLATFORMS, PLATFORMS + ".isOpenJSSEPreferred", no),
        // Either logging system would search the jar for a logger that prints nothing.
        answer(
            SQLITE,
            "org/slf4j/LoggerFactory.getLogger",
            constant("org/slf4j/helpers/NOPLogger", "NOP_LOGGER")),
        answer("okhttp3/", LOGGER + ".getLogger", constant(LOGGER, "global")),
        answer("okio/", LOGGER + ".getLogger", constant(LOGGER, "global")));
  }

  /** For a call whose result is known, and is what the instruction {@code result} pushes. */
  static Shortcut answer(String callers, String method, AbstractInsnNode result) {
    return new Shortcut(
        callers,
        method,
        call -> {
          InsnList code = dropOperands(call);
          code.add(result.clone(Map.of()));
          return code;
        });
  }

  /** Replaces each such call in {@code type}. False if it has none. */
  boolean applyTo(ClassNode type) {
    if (!type.name.startsWith(callers)) {
      return false;
    }
    boolean found = false;
    for (MethodNode caller : type.methods) {
      for (AbstractInsnNode instruction : caller.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call
            && method.equals(call.owner + "." + call.name)) {
          caller.instructions.insert(call, replacement.apply(call));
          caller.instructions.remove(call);
          found = true;
        }
      }
    }
    return found;
  }

  private static InsnList dropOperands(MethodInsnNode call) {
    InsnList lastFirst = new InsnList();
    if (call.getOpcode() != Opcodes.INVOKESTATIC) {
      lastFirst.insert(new InsnNode(Opcodes.POP));
    }
    for (Type argument : Type.getArgumentTypes(call.desc)) {
      lastFirst.insert(new InsnNode(argument.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP));
    }
    return lastFirst;
  }

  private static InsnList dateFormatOfTheConfig() {
    InsnList code = new InsnList();
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKEVIRTUAL, CONFIG, "getDateStringFormat", "()Ljava/lang/String;"));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            DATE_FORMAT,
            "getInstance",
            "(Ljava/lang/String;)L" + DATE_FORMAT + ";"));
    return code;
  }

  private static FieldInsnNode constant(String type, String name) {
    return new FieldInsnNode(
        Opcodes.GETSTATIC, type, name, Type.getObjectType(type).getDescriptor());
  }
}
