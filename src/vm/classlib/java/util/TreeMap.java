package java.util;

import java.io.Serializable;

/**
 * A sorted map in a red-black tree. A view is another TreeMap on the same tree, with bounds and a
 * direction.
 */
public class TreeMap<K, V>
        extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {
    private final Comparator<? super K> order;
    private RedBlackTree<K, V> tree;
    // In the tree's order, whatever the view's direction. Null if that side is open.
    private final Bound<K> low;
    private final Bound<K> high;
    private final boolean ascending;

    public TreeMap() { this((Comparator<? super K>) null); }

    public TreeMap(Comparator<? super K> order) {
        this(order, new RedBlackTree<>(), null, null, true);
    }

    public TreeMap(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    public TreeMap(SortedMap<K, ? extends V> initial) {
        this(initial.comparator());
        putAll(initial);
    }

    private TreeMap(Comparator<? super K> order, RedBlackTree<K, V> tree, Bound<K> low,
            Bound<K> high, boolean ascending) {
        this.order = order;
        this.tree = tree;
        this.low = low;
        this.high = high;
        this.ascending = ascending;
    }

    public Comparator<? super K> comparator() {
        return ascending ? order : Collections.reverseOrder(order);
    }

    public int size() {
        if (isWhole())
            return tree.size;
        int count = 0;
        for (RedBlackTree.Vertex<K, V> at = end(false); at != null; at = step(at))
            count++;
        return count;
    }

    public boolean isEmpty() { return isWhole() ? tree.size == 0 : end(false) == null; }

    public boolean containsKey(Object key) { return find(key) != null; }

    public V get(Object key) {
        RedBlackTree.Vertex<K, V> vertex = find(key);
        return vertex == null ? null : vertex.value;
    }

    public V put(K key, V value) {
        if (!inRange(key))
            throw new IllegalArgumentException("key out of range");
        RedBlackTree.Vertex<K, V> parent = null;
        // Comparing the first key with itself rejects one that cannot be compared.
        int side = tree.root == null ? compare(key, key) : 0;
        for (RedBlackTree.Vertex<K, V> at = tree.root; at != null; at = at.child(side < 0)) {
            side = compare(key, at.key);
            if (side == 0)
                return at.setValue(value);
            parent = at;
        }
        tree.attach(new RedBlackTree.Vertex<>(key, value), parent, side < 0);
        return null;
    }

    public V remove(Object key) {
        RedBlackTree.Vertex<K, V> vertex = find(key);
        if (vertex == null)
            return null;
        tree.detach(vertex);
        return vertex.value;
    }

    public void clear() {
        if (isWhole())
            tree.clear();
        while (!isEmpty())
            tree.detach(end(false));
    }

    public K firstKey() { return AbstractCollection.present(end(false)).key; }

    public K lastKey() { return AbstractCollection.present(end(true)).key; }

    public Map.Entry<K, V> firstEntry() { return export(end(false)); }

    public Map.Entry<K, V> lastEntry() { return export(end(true)); }

    public Map.Entry<K, V> pollFirstEntry() { return poll(end(false)); }

    public Map.Entry<K, V> pollLastEntry() { return poll(end(true)); }

    public Map.Entry<K, V> lowerEntry(K key) { return export(nearest(key, false, false)); }

    public Map.Entry<K, V> floorEntry(K key) { return export(nearest(key, false, true)); }

    public Map.Entry<K, V> ceilingEntry(K key) { return export(nearest(key, true, true)); }

    public Map.Entry<K, V> higherEntry(K key) { return export(nearest(key, true, false)); }

    public K lowerKey(K key) { return keyOf(nearest(key, false, false)); }

    public K floorKey(K key) { return keyOf(nearest(key, false, true)); }

    public K ceilingKey(K key) { return keyOf(nearest(key, true, true)); }

    public K higherKey(K key) { return keyOf(nearest(key, true, false)); }

    public Set<K> keySet() { return navigableKeySet(); }

    public NavigableSet<K> navigableKeySet() { return new TreeSet<>(this, null); }

    public NavigableSet<K> descendingKeySet() { return descendingMap().navigableKeySet(); }

    public Set<Map.Entry<K, V>> entrySet() {
        return new EntryView() {
            public Iterator<Map.Entry<K, V>> iterator() { return new Walk(); }
        };
    }

    public NavigableMap<K, V> descendingMap() {
        return new TreeMap<>(order, tree, low, high, !ascending);
    }

    public NavigableMap<K, V> subMap(K from, boolean fromInclusive, K to, boolean toInclusive) {
        if ((ascending ? compare(from, to) : compare(to, from)) > 0)
            throw new IllegalArgumentException("fromKey > toKey");
        return view(bound("fromKey", from, fromInclusive), bound("toKey", to, toInclusive));
    }

    public NavigableMap<K, V> headMap(K to, boolean inclusive) {
        return view(ascending ? low : high, bound("toKey", to, inclusive));
    }

    public NavigableMap<K, V> tailMap(K from, boolean inclusive) {
        return view(bound("fromKey", from, inclusive), ascending ? high : low);
    }

    public SortedMap<K, V> subMap(K from, K to) { return subMap(from, true, to, false); }

    public SortedMap<K, V> headMap(K to) { return headMap(to, false); }

    public SortedMap<K, V> tailMap(K from) { return tailMap(from, true); }

    public Object clone() {
        TreeMap<K, V> copy = Cloning.shallow(() -> super.clone());
        copy.tree = new RedBlackTree<>();
        copy.putAll(this);
        return copy;
    }

    static <K> K keyOf(Map.Entry<K, ?> entry) { return entry == null ? null : entry.getKey(); }

    private static <K, V> Map.Entry<K, V> export(RedBlackTree.Vertex<K, V> vertex) {
        return vertex == null ? null : new SimpleImmutableEntry<>(vertex);
    }

    private Map.Entry<K, V> poll(RedBlackTree.Vertex<K, V> vertex) {
        if (vertex != null)
            tree.detach(vertex);
        return export(vertex);
    }

    private int compare(Object a, Object b) { return NaturalOrder.compare(order, a, b); }

    private boolean isWhole() { return low == null && high == null; }

    private boolean inRange(Object key) {
        return isWhole() || !isPast(key, false) && !isPast(key, true);
    }

    /** Whether the key lies beyond the upper bound, or the lower. */
    private boolean isPast(Object key, boolean upper) {
        Bound<K> bound = upper ? high : low;
        if (bound == null)
            return false;
        int side = compare(key, bound.key);
        return side == 0 ? !bound.inclusive : side > 0 == upper;
    }

    private Bound<K> bound(String name, K key, boolean inclusive) {
        boolean onTheEdge = low != null && compare(key, low.key) == 0
                || high != null && compare(key, high.key) == 0;
        if (!inRange(key) && (inclusive || !onTheEdge))
            throw new IllegalArgumentException(name + " out of range");
        return new Bound<>(key, inclusive);
    }

    private TreeMap<K, V> view(Bound<K> from, Bound<K> to) {
        return new TreeMap<>(order, tree, ascending ? from : to, ascending ? to : from, ascending);
    }

    private RedBlackTree.Vertex<K, V> find(Object key) {
        if (order == null)
            Objects.requireNonNull(key);
        for (RedBlackTree.Vertex<K, V> at = inRange(key) ? tree.root : null; at != null;) {
            int side = compare(key, at.key);
            if (side == 0)
                return at;
            at = at.child(side < 0);
        }
        return null;
    }

    private RedBlackTree.Vertex<K, V> visible(RedBlackTree.Vertex<K, V> vertex) {
        return vertex != null && inRange(vertex.key) ? vertex : null;
    }

    private RedBlackTree.Vertex<K, V> step(RedBlackTree.Vertex<K, V> vertex) {
        return visible(RedBlackTree.neighbour(vertex, ascending));
    }

    /** The last vertex of this view, or its first. */
    private RedBlackTree.Vertex<K, V> end(boolean last) {
        boolean upper = last == ascending;
        Bound<K> bound = upper ? high : low;
        return visible(bound == null ? RedBlackTree.extreme(tree.root, upper)
                                     : search(bound.key, !upper, bound.inclusive));
    }

    /** The vertex of this view that comes next after the key, or last before it. */
    private RedBlackTree.Vertex<K, V> nearest(K key, boolean after, boolean inclusive) {
        boolean above = after == ascending;
        return isPast(key, !above) ? end(!after) : visible(search(key, above, inclusive));
    }

    private RedBlackTree.Vertex<K, V> search(K key, boolean above, boolean inclusive) {
        RedBlackTree.Vertex<K, V> best = null;
        for (RedBlackTree.Vertex<K, V> at = tree.root; at != null;) {
            int side = compare(key, at.key);
            if (side == 0 && inclusive)
                return at;
            boolean candidate = above ? side < 0 : side > 0;
            if (candidate)
                best = at;
            at = at.child(candidate == above);
        }
        return best;
    }

    private static final class Bound<K> {
        final K key;
        final boolean inclusive;

        Bound(K key, boolean inclusive) {
            this.key = key;
            this.inclusive = inclusive;
        }
    }

    private final class Walk implements Iterator<Map.Entry<K, V>> {
        private RedBlackTree.Vertex<K, V> ahead = end(false);
        private RedBlackTree.Vertex<K, V> returned;
        private int expectedModCount = tree.modCount;

        public boolean hasNext() { return ahead != null; }

        public Map.Entry<K, V> next() {
            returned = AbstractCollection.present(ahead);
            AbstractCollection.checkUnchanged(tree.modCount, expectedModCount);
            ahead = step(ahead);
            return returned;
        }

        public void remove() {
            if (returned == null)
                throw new IllegalStateException();
            AbstractCollection.checkUnchanged(tree.modCount, expectedModCount);
            tree.detach(returned);
            returned = null;
            expectedModCount = tree.modCount;
        }
    }
}
