package java.util;

import java.io.Serializable;

/** A HashSet that iterates in the order of insertion. */
public class LinkedHashSet<E> extends HashSet<E> implements Set<E>, Cloneable, Serializable {
    public LinkedHashSet() { super(new LinkedHashMap<>()); }

    public LinkedHashSet(int capacity) { super(new LinkedHashMap<>(capacity)); }

    public LinkedHashSet(int capacity, float load) { super(new LinkedHashMap<>(capacity, load)); }

    public LinkedHashSet(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }
}
