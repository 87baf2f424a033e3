package dev.midturn.linker;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.annotation.Annotations;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.protocol.json.WriteNull;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each kind of thing that the linker rewrites. {@link #call} says what they all come to. */
public class Samples implements Callable<List<Object>> {
  interface Greeter {
    String name();

    default Supplier<String> greeting() {
      return () -> "hello " + name();
    }
  }

  record Point(long x, double y, char mark, @Nullable String name) {}

  record Nothing() {}

  @Tagged("kind")
  sealed interface Shape {}

  @Tag("dot")
  record Dot(@SerializedName("_size") int size, @WriteNull @Nullable String label)
      implements Shape {}

  private final String own = "own";

  @Override
  public List<Object> call() {
    return Stream.of(lambdas(), conversions(), records(), annotations())
        .flatMap(List::stream)
        .toList();
  }

  private List<Object> lambdas() {
    long wide = 1L << 40;
    double fraction = 0.5;
    LongFunction<String> captures = more -> own + (wide + more) + fraction;
    Function<String, String> bound = this::secret;
    BiFunction<List<String>, Integer, String> ofAnInterface = List::get;
    Function<String, StringBuilder> constructs = StringBuilder::new;
    IntFunction<int[]> array = int[]::new;
    Supplier<String> ofTheSuperclass = super::toString;
    Supplier<String> serializable = (Supplier<String> & Serializable) () -> own;
    List<String> heard = new ArrayList<>();
    Consumer<String> dropsItsResult = heard::add;
    dropsItsResult.accept("heard");
    Greeter greeter = () -> "you";
    return List.of(
        captures.apply(2),
        bound.apply("a"),
        ofAnInterface.apply(List.of("a", "b"), 1),
        constructs.apply("built").toString(),
        array.apply(3).length,
        ofTheSuperclass.get().startsWith(Samples.class.getName()),
        serializable.get(),
        heard,
        greeter.greeting().get());
  }

  @SuppressWarnings("unchecked")
  private static List<Object> conversions() {
    IntToLongFunction widens = Long::reverse;
    ToDoubleFunction<Integer> unboxesAndWidens = Math::sqrt;
    ToIntFunction<Character> ofACharacter = Math::negateExact;
    ToDoubleFunction<String> widensItsResult = Integer::valueOf;
    Function<String, Object> boxes = String::length;
    IntFunction<String> boxesItsArgument = Samples::typeOf;
    Function<String, String> wantsAString = Samples::typeOf;
    String wrongType;
    try {
      wrongType = ((Function<Object, String>) (Object) wantsAString).apply(1);
    } catch (ClassCastException e) {
      wrongType = "refused";
    }
    return List.of(
        widens.applyAsLong(-2),
        unboxesAndWidens.applyAsDouble(9),
        ofACharacter.applyAsInt('a'),
        widensItsResult.applyAsDouble("7"),
        boxes.apply("four"),
        boxesItsArgument.apply(1),
        wrongType);
  }

  private static List<Object> records() {
    List<Object> values =
        List.of(
            new Point(1, 0.0, 'a', null),
            new Point(1, 0.0, 'a', null),
            new Point(1, -0.0, 'a', null),
            new Point(1L << 40, Double.NaN, 'b', "p"),
            new Point(1L << 40, Double.NaN, 'b', "p"),
            new Point(1L << 40, Double.NaN, 'b', "q"),
            new Nothing(),
            new Nothing());
    List<Object> results = new ArrayList<>();
    for (Object one : values) {
      results.add(one.hashCode());
      results.add(one.toString());
      values.forEach(other -> results.add(one.equals(other)));
    }
    return results;
  }

  private static List<Object> annotations() {
    return List.of(
        Json.write(Json.read("{\"kind\":\"dot\",\"_size\":2}", Shape.class)),
        String.valueOf(Annotations.of(Shape.class).value(Tagged.class)));
  }

  private String secret(String text) {
    return own + text;
  }

  private static String typeOf(Object value) {
    return value.getClass().getName();
  }
}
