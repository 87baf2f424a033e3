package dev.midturn.linker;

import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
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
 * A slow call that a library makes as it loads, and whose answer is known for midturn's jar.
 *
 * @param callers how the names of the classes start in which the call is replaced
 * @param method its class and name
 */
record KnownAnswer(String callers, String method, AbstractInsnNode answer) {
  private static final String SQLITE = "org/sqlite/";
  private static final String SQLITE_LOADER = SQLITE + "SQLiteJDBCLoader";
  private static final String PLATFORMS = "okhttp3/internal/platform/PlatformRegistry";

  static List<KnownAnswer> all(ClassLoader jar) throws ReflectiveOperationException {
    Object sqliteVersion =
        jar.loadClass(SQLITE_LOADER.replace('/', '.')).getMethod("getVersion").invoke(null);
    InsnNode no = new InsnNode(Opcodes.ICONST_0);
    return List.of(
        // Reading it would open the jar, of which a start otherwise needs nothing.
        new KnownAnswer("", SQLITE_LOADER + ".getVersion", new LdcInsnNode(sqliteVersion)),
        // It looks for copies of the native library, of which midturn leaves none.
        new KnownAnswer(SQLITE, SQLITE_LOADER + ".cleanup", new InsnNode(Opcodes.NOP)),
        // The store asks the driver itself for its connection.
        new KnownAnswer(SQLITE, "java/sql/DriverManager.registerDriver", new InsnNode(Opcodes.NOP)),
        // The store keeps times as numbers.
        new KnownAnswer(
            SQLITE + "SQLiteConnectionConfig",
            SQLITE + "date/FastDateFormat.getInstance",
            new InsnNode(Opcodes.ACONST_NULL)),
        // The jar has none of these, and asking loads every security provider.
        new KnownAnswer(PLATFORMS, PLATFORMS + ".isConscryptPreferred", no),
        new KnownAnswer(PLATFORMS, PLATFORMS + ".isBouncyCastlePreferred", no),
        new KnownAnswer(PLATFORMS, PLATFORMS + ".isOpenJSSEPreferred", no),
        // Libraries log nothing, and both logging systems would search the jar to find that out.
        new KnownAnswer(
            SQLITE,
            "org/slf4j/LoggerFactory.getLogger",
            constant("org/slf4j/helpers/NOPLogger", "NOP_LOGGER")),
        new KnownAnswer(
            "ok", // OkHttp and Okio.
            "java/util/logging/Logger.getLogger",
            constant(Type.getInternalName(Logger.class), "global")));
  }

  /** Puts the answer in the place of each such call in {@code type}. False if it has none. */
  boolean fillIn(ClassNode type) {
    boolean found = false;
    for (MethodNode caller : type.name.startsWith(callers) ? type.methods : List.<MethodNode>of()) {
      for (AbstractInsnNode instruction : caller.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call
            && method.equals(call.owner + "." + call.name)) {
          caller.instructions.insertBefore(call, dropOperands(call));
          caller.instructions.set(call, answer.clone(Map.of()));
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

  private static FieldInsnNode constant(String type, String name) {
    return new FieldInsnNode(
        Opcodes.GETSTATIC, type, name, Type.getObjectType(type).getDescriptor());
  }
}
