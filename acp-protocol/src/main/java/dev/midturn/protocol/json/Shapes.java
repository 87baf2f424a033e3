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
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What reflection says about each bound class, looked up once. */
final class Shapes {
  record Component(String name, boolean optional, boolean writeNull, Field field) {
    Type type() {
      return field.getGenericType();
    }

    @Nullable Object valueIn(Record record) {
      try {
        return field.get(record);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** {@code tagField} is the field in which {@code tag} is written, if it is. */
  record RecordShape(
      Constructor<?> constructor,
      List<Component> components,
      @Nullable String tag,
      @Nullable String tagField) {}

  /** {@code names} are by ordinal, and {@code fallback} stands for any other name. */
  record EnumShape(List<String> names, @Nullable Object fallback) {}

  /** The records of a sealed interface, by the value of the field {@code tag}. */
  record UnionShape(String tag, Map<String, Class<?>> variants) {}

  private static final Map<Class<?>, RecordShape> RECORDS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, EnumShape> ENUMS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, UnionShape> UNIONS = new ConcurrentHashMap<>();

  private Shapes() {}

  static RecordShape of(Class<?> record) {
    return RECORDS.computeIfAbsent(record, Shapes::inspectRecord);
  }

  static EnumShape ofEnum(Class<?> enumType) {
    return ENUMS.computeIfAbsent(enumType, Shapes::inspectEnum);
  }

  static UnionShape ofUnion(Class<?> union) {
    return UNIONS.computeIfAbsent(union, Shapes::inspectUnion);
  }

  private static RecordShape inspectRecord(Class<?> record) {
    List<Component> components = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      Field field = field(record, component.getName());
      field.setAccessible(true);
      components.add(
          new Component(
              serializedName(field, field.getName()),
              field.getAnnotatedType().isAnnotationPresent(Nullable.class),
              field.isAnnotationPresent(WriteNull.class),
              field));
      types.add(field.getType());
    }
    try {
      Constructor<?> constructor = record.getDeclaredConstructor(types.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
      String tag =
          record.isAnnotationPresent(Tag.class) ? record.getAnnotation(Tag.class).value() : null;
      return new RecordShape(constructor, List.copyOf(components), tag, tagField(record, tag));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("A record has its canonical constructor", e);
    }
  }

  private static @Nullable String tagField(Class<?> record, @Nullable String tag) {
    if (tag == null || tag.equals(Tag.DEFAULT)) {
      return null;
    }
    for (Class<?> union : record.getInterfaces()) {
      if (union.isAnnotationPresent(Tagged.class)) {
        return union.getAnnotation(Tagged.class).value();
      }
    }
    throw new IllegalArgumentException(record + " has a @Tag but no @Tagged interface");
  }

  private static EnumShape inspectEnum(Class<?> enumType) {
    List<String> names = new ArrayList<>();
    Object fallback = null;
    for (Object constant : enumType.getEnumConstants()) {
      Field field = field(enumType, ((Enum<?>) constant).name());
      names.add(serializedName(field, field.getName().toLowerCase(Locale.ROOT)));
      fallback = field.isAnnotationPresent(Fallback.class) ? constant : fallback;
    }
    return new EnumShape(List.copyOf(names), fallback);
  }

  private static UnionShape inspectUnion(Class<?> union) {
    Map<String, Class<?>> variants = new LinkedHashMap<>();
    for (Class<?> variant : union.getPermittedSubclasses()) {
      variants.put(variant.getAnnotation(Tag.class).value(), variant);
    }
    return new UnionShape(union.getAnnotation(Tagged.class).value(), variants);
  }

  private static String serializedName(Field field, String otherwise) {
    SerializedName name = field.getAnnotation(SerializedName.class);
    return name == null ? otherwise : name.value();
  }

  private static Field field(Class<?> type, String name) {
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      throw new LinkageError("Components and constants are fields", e);
    }
  }
}
