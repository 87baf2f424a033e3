package dev.midturn.protocol.json;

import com.google.gson.annotations.SerializedName;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What reflection says about each bound class, looked up once. */
final class Shapes {
  /**
   * A field, because Java 17 stalls on a method's 16th reflective call to generate a class for it.
   */
  record Component(String name, Type type, boolean optional, boolean writeNull, Field field) {}

  record Discriminator(String field, String value) {}

  record RecordShape(
      Constructor<?> constructor,
      List<Component> components,
      @Nullable Discriminator discriminator) {}

  private static final Map<Class<?>, RecordShape> RECORDS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, List<String>> ENUMS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Map<String, Class<?>>> UNIONS = new ConcurrentHashMap<>();

  private Shapes() {}

  static RecordShape of(Class<?> record) {
    return RECORDS.computeIfAbsent(record, Shapes::inspectRecord);
  }

  /** The JSON names of an enum's constants, by ordinal. */
  static List<String> constantNames(Class<?> enumType) {
    return ENUMS.computeIfAbsent(enumType, Shapes::inspectEnum);
  }

  static Optional<Object> fallback(Class<?> enumType) {
    return Stream.of(enumType.getFields())
        .filter(field -> field.isAnnotationPresent(Fallback.class))
        .flatMap(
            field ->
                Stream.<Object>of(enumType.getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(field.getName())))
        .findFirst();
  }

  /** The records of a sealed interface, by tag. */
  static Map<String, Class<?>> variants(Class<?> union) {
    return UNIONS.computeIfAbsent(union, Shapes::inspectUnion);
  }

  private static RecordShape inspectRecord(Class<?> record) {
    List<Component> components = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    try {
      for (RecordComponent component : record.getRecordComponents()) {
        Field field = record.getDeclaredField(component.getName());
        field.setAccessible(true);
        SerializedName renamed = field.getAnnotation(SerializedName.class);
        components.add(
            new Component(
                renamed == null ? component.getName() : renamed.value(),
                component.getGenericType(),
                component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                component.isAnnotationPresent(WriteNull.class),
                field));
        types.add(component.getType());
      }
      Constructor<?> constructor = record.getDeclaredConstructor(types.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
      return new RecordShape(constructor, List.copyOf(components), discriminator(record));
    } catch (NoSuchFieldException | NoSuchMethodException e) {
      throw new LinkageError("A record has its fields and its canonical constructor", e);
    }
  }

  private static @Nullable Discriminator discriminator(Class<?> record) {
    Tag tag = record.getAnnotation(Tag.class);
    if (tag == null || tag.value().equals(Tag.DEFAULT)) {
      return null;
    }
    for (Class<?> union : record.getInterfaces()) {
      Tagged tagged = union.getAnnotation(Tagged.class);
      if (tagged != null) {
        return new Discriminator(tagged.value(), tag.value());
      }
    }
    throw new IllegalArgumentException(record + " has a @Tag but no @Tagged interface");
  }

  private static List<String> inspectEnum(Class<?> enumType) {
    List<String> names = new ArrayList<>();
    for (Object constant : enumType.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      try {
        SerializedName renamed = enumType.getField(name).getAnnotation(SerializedName.class);
        names.add(renamed == null ? name.toLowerCase(Locale.ROOT) : renamed.value());
      } catch (NoSuchFieldException e) {
        throw new LinkageError("An enum constant is a field", e);
      }
    }
    return List.copyOf(names);
  }

  private static Map<String, Class<?>> inspectUnion(Class<?> union) {
    Map<String, Class<?>> variants = new LinkedHashMap<>();
    for (Class<?> variant : union.getPermittedSubclasses()) {
      variants.put(variant.getAnnotation(Tag.class).value(), variant);
    }
    return variants;
  }
}
