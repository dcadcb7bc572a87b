import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Lambdas, method references and string concatenation. */
public class Lambdas extends Show {
    interface Marker {}

    interface Source<T> {
        T get();
    }

    interface TextSource {
        String get();
    }

    interface Both extends Source<String>, TextSource {}

    interface Wide {
        double apply(long a, double b, int c, float d, Object e, char f, long g, double h);
    }

    private final String name;

    Lambdas(String name) { this.name = name; }

    public String toString() {
        Supplier<String> inherited = () -> "named " + name;
        return inherited.get();
    }

    static long twice(long value) { return 2 * value; }

    public static void main(String[] args) {
        long big = 1L << 40;
        double half = 0.5;
        char letter = 'q';
        byte small = -3;
        String nothing = null;
        Supplier<String> capturing = ()
                -> big + " " + half + letter + small + nothing + 1.5f + true + '\u0001' + "\u0002"
                + new Lambdas("x");
        Function<String, Lambdas> constructor = Lambdas::new;
        IntFunction<int[]> arrays = int[]::new;
        Function<Integer, Long> widening = Lambdas::twice;
        ToLongFunction<String> unbound = String::length;
        Supplier<Object> bound = "abc"::toUpperCase;
        BiFunction<String, Object[], String> varargs = String::format;
        Consumer<List<Integer>> dropping = List::size;
        Wide wide = (a, b, c, d, e, f, g, h) -> a + b + c + d + e.hashCode() + f + g + h + big;
        Both both = () -> "both";
        Runnable marked = (Runnable & Marker & Serializable) () -> show("marked");
        dropping.accept(List.of());
        marked.run();
        show(capturing.get(), constructor.apply("made"), arrays.apply(2), widening.apply(21),
                unbound.applyAsLong("four"), bound.get(),
                varargs.apply("%s-%s", new Object[] {1, 2}), wide.apply(1, 2, 3, 4, 5, 'a', 6, 7),
                ((Source<String>) both).get(), ((TextSource) both).get(), marked instanceof Marker);
        Function<Integer, Function<Integer, Integer>> curried = a -> b -> 10 * a + b;
        Predicate<String> empty = String::isEmpty;
        IntUnaryOperator next = i -> i + 1;
        show(curried.apply(4).andThen(i -> - i).compose((Integer i) -> i * 2).apply(1),
                empty.negate().and(s -> s.length() < 3).or(Predicate.isEqual("long")).test("long"),
                next.andThen(i -> i * 3).compose(i -> i - 5).applyAsInt(0),
                BinaryOperator.<String>maxBy(Comparator.naturalOrder()).apply("a", "b"));
        List<String> words = Arrays.asList("pear", null, "Fig", "apple", "kiwi", "date");
        words.sort(Comparator.nullsLast(Comparator.comparingInt(String::length)
                                                .reversed()
                                                .thenComparing(String.CASE_INSENSITIVE_ORDER)));
        show(words);
        refused(() -> widening.apply(null));
        refused(() -> {
            Supplier<Integer> late = nothing::length;
            show(late);
        });
    }
}
