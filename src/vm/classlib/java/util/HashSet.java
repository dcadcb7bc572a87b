package java.util;

import java.io.Serializable;

/** The keys of a HashMap. */
public class HashSet<E> extends AbstractSet<E> implements Set<E>, Cloneable, Serializable {
    private static final Object PRESENT = new Object();
    private HashMap<E, Object> map;

    public HashSet() { map = new HashMap<>(); }

    public HashSet(int capacity) { map = new HashMap<>(capacity); }

    public HashSet(int capacity, float load) { map = new HashMap<>(capacity, load); }

    public HashSet(Collection<? extends E> initial) {
        this(Math.max((int) (initial.size() / HashMap.DEFAULT_LOAD) + 1, HashMap.DEFAULT_CAPACITY));
        addAll(initial);
    }

    HashSet(HashMap<E, Object> map) { this.map = map; }

    public int size() { return map.size(); }

    public boolean isEmpty() { return map.isEmpty(); }

    public boolean contains(Object element) { return map.containsKey(element); }

    public boolean add(E element) { return map.put(element, PRESENT) == null; }

    public boolean remove(Object element) { return map.remove(element) != null; }

    public void clear() { map.clear(); }

    public Iterator<E> iterator() { return map.keyIterator(); }

    @SuppressWarnings("unchecked")
    public Object clone() {
        HashSet<E> copy = Cloning.shallow(() -> super.clone());
        copy.map = (HashMap<E, Object>) map.clone();
        return copy;
    }
}
