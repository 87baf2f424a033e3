package dev.midturn.protocol.json;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.annotation.Annotations;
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
  /** {@code key} is its name as it is written, with the colon. */
  record Component(String name, String key, boolean optional, boolean writeNull, Field field) {
    Type type() {
      return field.getGenericType();
    }
  }

  /** {@code opening} is what is written before the components: a brace, and any tag. */
  record RecordShape(
      Constructor<?> constructor,
      List<Component> components,
      @Nullable String tag,
      String opening) {
    @Nullable Object[] valuesOf(Record record) {
      if (record instanceof LinkedRecord linked) {
        return linked.componentValues();
      }
      @Nullable Object[] values = new Object[components.size()];
      try {
        for (int i = 0; i < values.length; i++) {
          values[i] = components.get(i).field().get(record);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
      return values;
    }
  }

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
    Annotations annotations = Annotations.of(record);
    List<Component> components = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      Field field = field(record, component.getName());
      field.setAccessible(true);
      String name =
          requireNonNullElse(annotations.value(field, SerializedName.class), field.getName());
      components.add(
          new Component(
              name,
              Json.write(name) + ":",
              annotations.has(field, Nullable.class),
              annotations.has(field, WriteNull.class),
              field));
      types.add(field.getType());
    }
    try {
      Constructor<?> constructor = record.getDeclaredConstructor(types.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
      String tag = annotations.value(Tag.class);
      return new RecordShape(constructor, List.copyOf(components), tag, opening(record, tag));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("A record has its canonical constructor", e);
    }
  }

  private static String opening(Class<?> record, @Nullable String tag) {
    if (tag == null || tag.equals(Tag.DEFAULT)) {
      return "{";
    }
    for (Class<?> union : record.getInterfaces()) {
      String field = Annotations.of(union).value(Tagged.class);
      if (field != null) {
        return "{" + Json.write(field) + ":" + Json.write(tag) + ",";
      }
    }
    throw new IllegalArgumentException(record + " has a @Tag but no @Tagged interface");
  }

  private static EnumShape inspectEnum(Class<?> enumType) {
    Annotations annotations = Annotations.of(enumType);
    List<String> names = new ArrayList<>();
    Object fallback = null;
    for (Object constant : enumType.getEnumConstants()) {
      Field field = field(enumType, ((Enum<?>) constant).name());
      names.add(
          requireNonNullElse(
              annotations.value(field, SerializedName.class),
              field.getName().toLowerCase(Locale.ROOT)));
      fallback = annotations.has(field, Fallback.class) ? constant : fallback;
    }
    return new EnumShape(List.copyOf(names), fallback);
  }

  private static UnionShape inspectUnion(Class<?> union) {
    Map<String, Class<?>> variants = new LinkedHashMap<>();
    for (Class<?> variant : union.getPermittedSubclasses()) {
      variants.put(requireNonNull(Annotations.of(variant).value(Tag.class)), variant);
    }
    return new UnionShape(requireNonNull(Annotations.of(union).value(Tagged.class)), variants);
  }

  private static Field field(Class<?> type, String name) {
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      throw new LinkageError("Components and constants are fields", e);
    }
  }
}
