package java.util;

import java.io.Serializable;

/** A set of the constants of one enum, in their order. */
public abstract class EnumSet<E extends Enum<E>>
        extends AbstractSet<E> implements Cloneable, Serializable {
    final EnumMap<E, Boolean> members;

    EnumSet(Class<E> type) { members = new EnumMap<>(type); }

    public static <E extends Enum<E>> EnumSet<E> noneOf(Class<E> type) {
        return new EnumSet<E>(type) {
            public boolean add(E element) { return members.put(element, Boolean.TRUE) == null; }
        };
    }

    public static <E extends Enum<E>> EnumSet<E> allOf(Class<E> type) {
        EnumSet<E> set = noneOf(type);
        Collections.addAll(set, type.getEnumConstants());
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> complementOf(EnumSet<E> other) {
        EnumSet<E> set = allOf(other.members.keyType());
        set.removeAll(other);
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> copyOf(EnumSet<E> other) { return other.clone(); }

    public static <E extends Enum<E>> EnumSet<E> copyOf(Collection<E> elements) {
        if (elements instanceof EnumSet)
            return ((EnumSet<E>) elements).clone();
        if (elements.isEmpty())
            throw new IllegalArgumentException("Collection is empty");
        EnumSet<E> set = of(elements.iterator().next());
        set.addAll(elements);
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> range(E from, E to) {
        if (from.compareTo(to) > 0)
            throw new IllegalArgumentException(from + " > " + to);
        return copyOf(Arrays.asList(from.getDeclaringClass().getEnumConstants())
                              .subList(from.ordinal(), to.ordinal() + 1));
    }

    public static <E extends Enum<E>> EnumSet<E> of(E a) {
        return EnumSet.<E>noneOf(a.getDeclaringClass()).with(a);
    }

    public static <E extends Enum<E>> EnumSet<E> of(E a, E b) { return of(a).with(b); }

    public static <E extends Enum<E>> EnumSet<E> of(E a, E b, E c) { return of(a, b).with(c); }

    public static <E extends Enum<E>> EnumSet<E> of(E a, E b, E c, E d) {
        return of(a, b, c).with(d);
    }

    public static <E extends Enum<E>> EnumSet<E> of(E a, E b, E c, E d, E e) {
        return of(a, b, c, d).with(e);
    }

    @SafeVarargs
    public static <E extends Enum<E>> EnumSet<E> of(E first, E... rest) {
        EnumSet<E> set = of(first);
        for (E element : rest)
            set.add(element);
        return set;
    }

    public int size() { return members.size(); }

    public boolean contains(Object element) { return members.containsKey(element); }

    public boolean remove(Object element) { return members.remove(element) != null; }

    public Iterator<E> iterator() { return members.keyIterator(); }

    public EnumSet<E> clone() {
        EnumSet<E> copy = noneOf(members.keyType());
        copy.addAll(this);
        return copy;
    }

    private EnumSet<E> with(E element) {
        add(element);
        return this;
    }
}
