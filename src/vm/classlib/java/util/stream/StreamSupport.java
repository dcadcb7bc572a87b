package java.util.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;

/** Makes a stream of a spliterator. */
public final class StreamSupport {
    private StreamSupport() {}

    public static <T> Stream<T> stream(Spliterator<T> source, boolean parallel) {
        List<T> slot = new ArrayList<>(1);
        return Stream.generate(() -> source.tryAdvance(slot::add))
                .takeWhile(more -> more)
                .map(more -> slot.remove(0));
    }
}
