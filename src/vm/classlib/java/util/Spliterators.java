package java.util;

import java.util.function.Consumer;

/** Makes a spliterator of an iterator. */
public final class Spliterators {
    private Spliterators() {}

    public static <T> Spliterator<T> spliteratorUnknownSize(
            Iterator<? extends T> it, int characteristics) {
        return new Spliterator<T>() {
            public boolean tryAdvance(Consumer<? super T> action) {
                if (!it.hasNext())
                    return false;
                action.accept(it.next());
                return true;
            }

            public Spliterator<T> trySplit() { return null; }

            public long estimateSize() { return Long.MAX_VALUE; }

            public int characteristics() { return characteristics; }
        };
    }
}
