package dev.midturn.protocol.annotation;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The annotations of one class and its members: markers, and those whose value is a string.
 *
 * <p>The JVM generates a class for each annotation type that reflection meets, which would cost a
 * start more than all its JSON does. So midturn's linker stores the {@link #listing} in each class.
 */
public final class Annotations {
  /** The static method with which a linked class gives its listing. */
  public static final String LISTING = "$annotations";

  private static final String ON_CLASS = "";

  private static final Map<Class<?>, Annotations> KNOWN = new ConcurrentHashMap<>();

  private final String listing;

  private Annotations(String listing) {
    this.listing = listing;
  }

  public static Annotations of(Class<?> type) {
    return KNOWN.computeIfAbsent(type, Annotations::read);
  }

  private static Annotations read(Class<?> type) {
    try {
      Method stored = type.getDeclaredMethod(LISTING);
      stored.setAccessible(true);
      return new Annotations(String.valueOf(stored.invoke(null)));
    } catch (ReflectiveOperationException notLinked) {
      return new Annotations(listing(type));
    }
  }

  /** Reads the annotations of {@code type} by reflection, as one line each. */
  public static String listing(Class<?> type) {
    StringBuilder lines = new StringBuilder();
    list(ON_CLASS, type.getDeclaredAnnotations(), lines);
    for (Field field : type.getDeclaredFields()) {
      list(name(field), field.getDeclaredAnnotations(), lines);
      list(name(field), field.getAnnotatedType().getDeclaredAnnotations(), lines);
    }
    for (Method method : type.getDeclaredMethods()) {
      list(name(method), method.getDeclaredAnnotations(), lines);
    }
    return lines.append('\n').toString();
  }

  /** The value of the class's own {@code annotation}; null if it has none. */
  public @Nullable String value(Class<? extends Annotation> annotation) {
    return value(ON_CLASS, annotation);
  }

  /** The value of {@code annotation} on a method, a field or a field's type; null if none. */
  public @Nullable String value(Member member, Class<? extends Annotation> annotation) {
    return value(name(member), annotation);
  }

  public boolean has(Member member, Class<? extends Annotation> annotation) {
    return value(member, annotation) != null;
  }

  /** Whether {@code annotation} is on the class or on any of its members. */
  public boolean mention(Class<? extends Annotation> annotation) {
    return listing.contains("@" + annotation.getName() + "=");
  }

  private @Nullable String value(String member, Class<? extends Annotation> annotation) {
    String key = key(member, annotation);
    int line = listing.indexOf(key);
    return line < 0
        ? null
        : listing.substring(line + key.length(), listing.indexOf('\n', line + 1));
  }

  private static void list(String member, Annotation[] annotations, StringBuilder lines) {
    for (Annotation annotation : annotations) {
      Class<? extends Annotation> type = annotation.annotationType();
      try {
        Object value =
            type.getDeclaredMethods().length == 0 ? "" : type.getMethod("value").invoke(annotation);
        if (value instanceof String text) {
          lines.append(key(member, type)).append(text);
        }
      } catch (ReflectiveOperationException ofAnotherForm) {
        // Nobody can ask for it.
      }
    }
  }

  private static String key(String member, Class<? extends Annotation> annotation) {
    return "\n" + member + "@" + annotation.getName() + "=";
  }

  private static String name(Member member) {
    StringBuilder name = new StringBuilder(member.getName());
    if (member instanceof Method method) {
      name.append(':');
      for (Class<?> parameter : method.getParameterTypes()) {
        name.append(parameter.getName()).append(',');
      }
    }
    return name.toString();
  }
}
