package java.util;

import java.io.Serializable;

/** The keys of a TreeMap. */
public class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {
    private TreeMap<E, Object> map;

    /** What an added key maps to. Null in the key set of a user's map, which refuses additions. */
    private final Object filler;

    public TreeSet() { this((Comparator<? super E>) null); }

    public TreeSet(Comparator<? super E> order) {
        this(new TreeMap<E, Object>(order), Boolean.TRUE);
    }

    public TreeSet(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }

    public TreeSet(SortedSet<E> initial) {
        this(initial.comparator());
        addAll(initial);
    }

    @SuppressWarnings("unchecked")
    TreeSet(NavigableMap<E, ?> map, Object filler) {
        this.map = (TreeMap<E, Object>) map;
        this.filler = filler;
    }

    public Comparator<? super E> comparator() { return map.comparator(); }

    public int size() { return map.size(); }

    public boolean isEmpty() { return map.isEmpty(); }

    public boolean contains(Object element) { return map.containsKey(element); }

    public boolean add(E element) {
        return filler == null ? super.add(element) : map.put(element, filler) == null;
    }

    public boolean remove(Object element) {
        boolean mayMapToNull = filler == null && map.containsKey(element);
        return map.remove(element) != null || mayMapToNull;
    }

    public void clear() { map.clear(); }

    public Iterator<E> iterator() { return map.keyIterator(); }

    public Iterator<E> descendingIterator() { return descendingSet().iterator(); }

    public E first() { return map.firstKey(); }

    public E last() { return map.lastKey(); }

    public E lower(E element) { return map.lowerKey(element); }

    public E floor(E element) { return map.floorKey(element); }

    public E ceiling(E element) { return map.ceilingKey(element); }

    public E higher(E element) { return map.higherKey(element); }

    public E pollFirst() { return TreeMap.keyOf(map.pollFirstEntry()); }

    public E pollLast() { return TreeMap.keyOf(map.pollLastEntry()); }

    public NavigableSet<E> descendingSet() { return new TreeSet<>(map.descendingMap(), filler); }

    public NavigableSet<E> subSet(E from, boolean fromInclusive, E to, boolean toInclusive) {
        return new TreeSet<>(map.subMap(from, fromInclusive, to, toInclusive), filler);
    }

    public NavigableSet<E> headSet(E to, boolean inclusive) {
        return new TreeSet<>(map.headMap(to, inclusive), filler);
    }

    public NavigableSet<E> tailSet(E from, boolean inclusive) {
        return new TreeSet<>(map.tailMap(from, inclusive), filler);
    }

    public SortedSet<E> subSet(E from, E to) { return subSet(from, true, to, false); }

    public SortedSet<E> headSet(E to) { return headSet(to, false); }

    public SortedSet<E> tailSet(E from) { return tailSet(from, true); }

    public Object clone() {
        TreeSet<E> copy = Cloning.shallow(() -> super.clone());
        copy.map = new TreeMap<>(map);
        return copy;
    }
}
