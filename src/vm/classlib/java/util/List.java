package java.util;

import java.util.function.UnaryOperator;

/** A sequence of elements with positions. */
public interface List<E> extends Collection<E> {
    E get(int index);

    E set(int index, E element);

    void add(int index, E element);

    E remove(int index);

    boolean addAll(int index, Collection<? extends E> elements);

    int indexOf(Object element);

    int lastIndexOf(Object element);

    ListIterator<E> listIterator();

    ListIterator<E> listIterator(int index);

    List<E> subList(int from, int to);

    default void replaceAll(UnaryOperator<E> operator) {
        for (ListIterator<E> it = listIterator(); it.hasNext();)
            it.set(operator.apply(it.next()));
    }

    @SuppressWarnings("unchecked")
    default void sort(Comparator<? super E> order) {
        E[] sorted = (E[]) toArray();
        Arrays.sort(sorted, order);
        Collections.overwrite(this, sorted);
    }

    static <E> List<E> copyOf(Collection<? extends E> elements) {
        return Immutable.list(elements.toArray());
    }

    @SafeVarargs
    static <E> List<E> of(E... elements) {
        return Immutable.list(Arrays.copyOf(elements, elements.length, Object[].class));
    }

    static <E> List<E> of() { return Immutable.list(); }

    static <E> List<E> of(E a) { return Immutable.list(a); }

    static <E> List<E> of(E a, E b) { return Immutable.list(a, b); }

    static <E> List<E> of(E a, E b, E c) { return Immutable.list(a, b, c); }

    static <E> List<E> of(E a, E b, E c, E d) { return Immutable.list(a, b, c, d); }

    static <E> List<E> of(E a, E b, E c, E d, E e) { return Immutable.list(a, b, c, d, e); }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f) { return Immutable.list(a, b, c, d, e, f); }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g) {
        return Immutable.list(a, b, c, d, e, f, g);
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
        return Immutable.list(a, b, c, d, e, f, g, h);
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
        return Immutable.list(a, b, c, d, e, f, g, h, i);
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
        return Immutable.list(a, b, c, d, e, f, g, h, i, j);
    }
}
