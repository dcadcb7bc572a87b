package java.util.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import rtvm.internal.DoublePipeline;
import rtvm.internal.IntPipeline;
import rtvm.internal.LongPipeline;
import rtvm.internal.Pipeline;

/** A lazy sequence of objects that can be used once. */
public interface Stream<T> extends BaseStream<T, Stream<T>> {
    Stream<T> filter(Predicate<? super T> condition);

    <R> Stream<R> map(Function<? super T, ? extends R> function);

    <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> function);

    Stream<T> sorted(Comparator<? super T> order);

    Stream<T> limit(long count);

    void forEach(Consumer<? super T> action);

    default IntStream mapToInt(ToIntFunction<? super T> function) {
        return new IntPipeline(map(function::applyAsInt));
    }

    default LongStream mapToLong(ToLongFunction<? super T> function) {
        return new LongPipeline(map(function::applyAsLong));
    }

    default DoubleStream mapToDouble(ToDoubleFunction<? super T> function) {
        return new DoublePipeline(map(function::applyAsDouble));
    }

    default IntStream flatMapToInt(Function<? super T, ? extends IntStream> function) {
        return new IntPipeline(flatMap(element -> function.apply(element).boxed()));
    }

    default LongStream flatMapToLong(Function<? super T, ? extends LongStream> function) {
        return new LongPipeline(flatMap(element -> function.apply(element).boxed()));
    }

    default DoubleStream flatMapToDouble(Function<? super T, ? extends DoubleStream> function) {
        return new DoublePipeline(flatMap(element -> function.apply(element).boxed()));
    }

    default <R> Stream<R> mapMulti(BiConsumer<? super T, ? super Consumer<R>> function) {
        return flatMap(element -> {
            Builder<R> results = builder();
            function.accept(element, results);
            return results.build();
        });
    }

    default Stream<T> distinct() { return filter(new HashSet<T>()::add); }

    default Stream<T> sorted() { return sorted(null); }

    default Stream<T> peek(Consumer<? super T> action) {
        return map(element -> {
            action.accept(element);
            return element;
        });
    }

    default Stream<T> skip(long count) {
        if (count < 0)
            throw new IllegalArgumentException(Long.toString(count));
        long[] left = {count};
        return dropWhile(element -> left[0]-- > 0);
    }

    default Stream<T> takeWhile(Predicate<? super T> condition) {
        return Pipeline.over(this::iterator).takeWhile(condition);
    }

    default Stream<T> dropWhile(Predicate<? super T> condition) {
        boolean[] dropping = {true};
        return filter(element -> {
            dropping[0] = dropping[0] && condition.test(element);
            return !dropping[0];
        });
    }

    default void forEachOrdered(Consumer<? super T> action) { forEach(action); }

    default Object[] toArray() { return toList().toArray(); }
    default <A> A[] toArray(IntFunction<A[]> generator) {
        List<T> all = toList();
        return all.toArray(generator.apply(all.size()));
    }

    default List<T> toList() {
        List<T> all = new ArrayList<>();
        forEach(all::add);
        return Collections.unmodifiableList(all);
    }

    default T reduce(T identity, BinaryOperator<T> operator) {
        return reduce(identity, operator, operator);
    }
    default <U> U reduce(
            U identity, BiFunction<U, ? super T, U> accumulator, BinaryOperator<U> combiner) {
        U result = identity;
        for (Iterator<T> it = iterator(); it.hasNext();)
            result = accumulator.apply(result, it.next());
        return result;
    }

    default Optional<T> reduce(BinaryOperator<T> operator) {
        Iterator<T> it = iterator();
        if (!it.hasNext())
            return Optional.empty();
        T result = it.next();
        while (it.hasNext())
            result = operator.apply(result, it.next());
        return Optional.of(result);
    }
    default <R> R collect(
            Supplier<R> supplier, BiConsumer<R, ? super T> accumulator, BiConsumer<R, R> combiner) {
        R result = supplier.get();
        forEach(element -> accumulator.accept(result, element));
        return result;
    }
    default <R, A> R collect(Collector<? super T, A, R> collector) {
        return collector.finisher().apply(
                collect(collector.supplier(), collector.accumulator(), null));
    }

    default Optional<T> min(Comparator<? super T> order) {
        return reduce(BinaryOperator.minBy(order));
    }

    default Optional<T> max(Comparator<? super T> order) {
        return reduce(BinaryOperator.maxBy(order));
    }

    default long count() {
        long[] count = {0};
        forEach(element -> count[0]++);
        return count[0];
    }

    default boolean anyMatch(Predicate<? super T> condition) {
        return filter(condition).iterator().hasNext();
    }

    default boolean allMatch(Predicate<? super T> condition) {
        return !anyMatch(condition.negate());
    }

    default boolean noneMatch(Predicate<? super T> condition) { return !anyMatch(condition); }

    default Optional<T> findFirst() {
        Iterator<T> it = iterator();
        return it.hasNext() ? Optional.of(it.next()) : Optional.empty();
    }

    default Optional<T> findAny() { return findFirst(); }

    static <T> Stream<T> empty() { return Pipeline.indexed(0, 0, null); }

    static <T> Stream<T> of(T element) { return Pipeline.indexed(0, 1, i -> element); }

    static <T> Stream<T> ofNullable(T element) { return element == null ? empty() : of(element); }

    @SafeVarargs
    static <T> Stream<T> of(T... elements) {
        return Arrays.stream(elements);
    }

    static <T> Stream<T> generate(Supplier<? extends T> supplier) {
        return Pipeline.endless(supplier);
    }

    static <T> Stream<T> iterate(T seed, UnaryOperator<T> next) {
        return generate(new Supplier<T>() {
            private T current = seed;
            private boolean started;

            public T get() {
                current = started ? next.apply(current) : seed;
                started = true;
                return current;
            }
        });
    }

    static <T> Stream<T> iterate(T seed, Predicate<? super T> condition, UnaryOperator<T> next) {
        return iterate(seed, next).takeWhile(condition);
    }

    static <T> Stream<T> concat(Stream<? extends T> first, Stream<? extends T> second) {
        return Stream.<Stream<? extends T>>of(first, second).flatMap(part -> part);
    }

    static <T> Builder<T> builder() {
        List<T> elements = new ArrayList<>();
        return new Builder<T>() {
            public void accept(T element) { elements.add(element); }

            public Stream<T> build() { return elements.stream(); }
        };
    }

    /** Collects the elements of a stream one by one. */
    interface Builder<T> extends Consumer<T> {
        Stream<T> build();

        default Builder<T> add(T element) {
            accept(element);
            return this;
        }
    }
}
