package java.util;

import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rtvm.internal.Pipeline;

/** A group of elements. */
public interface Collection<E> extends Iterable<E> {
    int size();

    boolean isEmpty();

    boolean contains(Object element);

    Iterator<E> iterator();

    Object[] toArray();

    <T> T[] toArray(T[] array);

    boolean add(E element);

    boolean remove(Object element);

    boolean containsAll(Collection<?> elements);

    boolean addAll(Collection<? extends E> elements);

    boolean removeAll(Collection<?> elements);

    boolean retainAll(Collection<?> elements);

    void clear();
    default <T> T[] toArray(IntFunction<T[]> generator) { return toArray(generator.apply(0)); }

    default boolean removeIf(Predicate<? super E> condition) {
        boolean changed = false;
        for (Iterator<E> it = iterator(); it.hasNext();)
            if (condition.test(it.next())) {
                it.remove();
                changed = true;
            }
        return changed;
    }

    default Stream<E> stream() { return Pipeline.over(this); }

    default Stream<E> parallelStream() { return stream(); }
}
