package rtvm.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A stream. Each stage pulls one element at a time from the stage before it. */
public final class Pipeline<T> implements Stream<T> {
    private static final Object END = new Object();

    /** Gives the next element, or END from then on. */
    private final Supplier<Object> source;
    private final Shared shared;
    private boolean used;

    private Pipeline(Supplier<Object> source, Shared shared) {
        this.source = source;
        this.shared = shared;
    }

    public static <T> Stream<T> endless(Supplier<? extends T> supplier) {
        return new Pipeline<>(supplier::get, new Shared());
    }

    public static <T> Stream<T> indexed(int from, int to, IntFunction<T> element) {
        int[] next = {from};
        return new Pipeline<>(() -> next[0] < to ? element.apply(next[0]++) : END, new Shared());
    }

    public static <T> Stream<T> over(Iterable<T> elements) {
        return new Pipeline<>(lazily(elements), new Shared());
    }

    public Stream<T> filter(Predicate<? super T> condition) {
        return stage(() -> {
            Object next = source.get();
            while (next != END && !condition.test(cast(next)))
                next = source.get();
            return next;
        });
    }

    public <R> Stream<R> map(Function<? super T, ? extends R> function) {
        return stage(() -> {
            Object next = source.get();
            return next == END ? END : function.apply(cast(next));
        });
    }

    public <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> function) {
        return stage(new Supplier<Object>() {
            private Stream<? extends R> inner;
            private Iterator<? extends R> rest;

            public Object get() {
                while (inner == null || !rest.hasNext()) {
                    if (inner != null)
                        inner.close();
                    Object next = source.get();
                    inner = next == END ? null : function.apply(cast(next));
                    if (next == END)
                        return END;
                    rest = inner == null ? null : inner.iterator();
                }
                return rest.next();
            }
        });
    }

    public Stream<T> sorted(Comparator<? super T> order) {
        return stage(lazily(() -> {
            List<T> all = new ArrayList<>();
            drain(all::add);
            all.sort(order);
            return all.iterator();
        }));
    }

    public Stream<T> limit(long count) {
        if (count < 0)
            throw new IllegalArgumentException(Long.toString(count));
        long[] left = {count};
        return stage(() -> left[0]-- > 0 ? source.get() : END);
    }

    public Stream<T> takeWhile(Predicate<? super T> condition) {
        boolean[] taking = {true};
        return stage(() -> {
            Object next = taking[0] ? source.get() : END;
            taking[0] = next != END && condition.test(cast(next));
            return taking[0] ? next : END;
        });
    }

    public void forEach(Consumer<? super T> action) {
        use();
        drain(action);
    }

    public Iterator<T> iterator() {
        use();
        return new Iterator<T>() {
            private Object ahead;
            private boolean fetched;

            public boolean hasNext() {
                if (!fetched)
                    ahead = source.get();
                fetched = true;
                return ahead != END;
            }

            public T next() {
                if (!hasNext())
                    throw new NoSuchElementException();
                fetched = false;
                return cast(ahead);
            }
        };
    }

    public boolean isParallel() { return shared.parallel; }

    public Stream<T> sequential() {
        shared.parallel = false;
        return this;
    }

    public Stream<T> parallel() {
        shared.parallel = true;
        return this;
    }

    public Stream<T> unordered() { return this; }

    public Stream<T> onClose(Runnable handler) {
        Runnable earlier = shared.closer;
        shared.closer = earlier == null ? handler : () -> {
            try {
                earlier.run();
            } finally {
                handler.run();
            }
        };
        return this;
    }

    public void close() {
        Runnable closer = shared.closer;
        shared.closer = null;
        used = true;
        if (closer != null)
            closer.run();
    }

    /** Asks for the iterator only when the first element is wanted. */
    private static <T> Supplier<Object> lazily(Iterable<T> elements) {
        return new Supplier<Object>() {
            private Iterator<T> it;

            public Object get() {
                if (it == null)
                    it = elements.iterator();
                return it.hasNext() ? it.next() : END;
            }
        };
    }

    @SuppressWarnings("unchecked")
    private T cast(Object element) {
        return (T) element;
    }

    private void drain(Consumer<? super T> action) {
        for (Object next = source.get(); next != END; next = source.get())
            action.accept(cast(next));
    }

    private void use() {
        if (used)
            throw new IllegalStateException("stream has already been operated upon or closed");
        used = true;
    }

    private <R> Stream<R> stage(Supplier<Object> next) {
        use();
        return new Pipeline<>(next, shared);
    }

    /** What belongs to all the stages of one pipeline. */
    private static final class Shared {
        Runnable closer;
        boolean parallel;
    }
}
