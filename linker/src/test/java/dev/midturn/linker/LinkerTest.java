package dev.midturn.linker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.protocol.annotation.Annotations;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.tree.LdcInsnNode;

/** The JVM's own linking of {@link Samples} says what is right. */
class LinkerTest {
  private static final String SAMPLES = "dev/midturn/linker/Samples";

  private final Map<String, byte[]> linked = new HashMap<>();
  private final ClassLoader loader =
      new ClassLoader(getClass().getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
          byte[] bytes = linked.get(name.replace('.', '/'));
          Class<?> loaded = findLoadedClass(name);
          return bytes == null || loaded != null
              ? super.loadClass(name, resolve)
              : defineClass(name, bytes, 0, bytes.length);
        }
      };

  @Test
  void linkedCodeDoesWhatTheJvmWouldHaveMadeOfIt() throws Exception {
    link();

    assertThat(runLinked()).isEqualTo(new Samples().call());
  }

  @Test
  void nothingIsLeftToGenerateButSerializableLambdasAndToString() throws Exception {
    link();

    assertThat(linked.values())
        .map(bytes -> new String(bytes, ISO_8859_1))
        .noneMatch(text -> text.contains("metafactory"));
    assertThat(loader.loadClass(Samples.Dot.class.getName()).getDeclaredMethod(Annotations.LISTING))
        .isNotNull();
    assertThat(new String(linked.get(SAMPLES + "$Point"), ISO_8859_1))
        .contains("java/util/Objects");
  }

  @Test
  void aShortcutTakesThePlaceOfItsCall() throws Exception {
    link(
        Shortcut.answer(
            SAMPLES, "java/util/function/LongFunction.apply", new LdcInsnNode("known")));

    assertThat(runLinked()).startsWith("known", "owna");
  }

  @Test
  void aShortcutThatNothingTakesFailsTheBuild() {
    Shortcut stale = Shortcut.answer("other/", "java/util/List.of", new LdcInsnNode(""));

    assertThatThrownBy(() -> link(stale)).hasMessageContaining("Nothing calls java/util/List.of");
  }

  private void link(Shortcut... shortcuts) throws Exception {
    Linker linker = new Linker(getClass().getClassLoader(), List.of(shortcuts));
    for (Class<?> type : Samples.class.getNestMembers()) {
      try (InputStream file =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        linked.putAll(linker.link(file.readAllBytes()));
      }
    }
    linker.requireAllShortcutsUsed();
  }

  @SuppressWarnings("unchecked")
  private List<Object> runLinked() throws Exception {
    Class<?> samples = loader.loadClass(Samples.class.getName());
    assertThat(samples).isNotEqualTo(Samples.class);
    return ((Callable<List<Object>>) samples.getConstructor().newInstance()).call();
  }
}
