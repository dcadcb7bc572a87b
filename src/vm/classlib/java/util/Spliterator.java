package java.util;

import java.util.function.Consumer;

/** A source of a stream's elements. Streams here are sequential, so it is never split. */
public interface Spliterator<T> {
    int DISTINCT = 0x1;
    int SORTED = 0x4;
    int ORDERED = 0x10;
    int SIZED = 0x40;
    int NONNULL = 0x100;
    int IMMUTABLE = 0x400;

    boolean tryAdvance(Consumer<? super T> action);

    Spliterator<T> trySplit();

    long estimateSize();

    int characteristics();

    default void forEachRemaining(Consumer<? super T> action) {
        boolean more = true;
        while (more)
            more = tryAdvance(action);
    }
}
