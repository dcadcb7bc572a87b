package java.util;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A hash table with chains. Programs print maps, so the order of iteration is kept equal to the
 * JDK's: that fixes the spreading of hashes, when the table grows, and where in its chain a new key
 * goes.
 */
public class HashMap<K, V> extends AbstractMap<K, V> implements Map<K, V>, Cloneable, Serializable {
    static final int DEFAULT_CAPACITY = 16;
    static final float DEFAULT_LOAD = 0.75f;
    private static final int MAX_CAPACITY = 1 << 30;

    /** A chain that gets longer than this is indexed by a tree, or makes a small table grow. */
    private static final int LONG_CHAIN = 8;
    private static final int SMALL_TABLE = 32;
    int modCount;
    private final float load;

    /** Null until the first key comes. */
    private Node<K, V>[] table;

    /** The indexes of the long chains, by bucket. Null while there is none. */
    private ChainIndex<K, V>[] indexes;
    private int size;

    /** The size past which the table grows or, while there is no table, its first length. */
    private int threshold;

    public HashMap() { load = DEFAULT_LOAD; }

    public HashMap(int capacity) { this(capacity, DEFAULT_LOAD); }

    public HashMap(int capacity, float load) {
        if (capacity < 0)
            throw new IllegalArgumentException("Illegal initial capacity: " + capacity);
        if (!(load > 0))
            throw new IllegalArgumentException("Illegal load factor: " + load);
        this.load = load;
        threshold = powerOfTwoAtLeast(capacity);
    }

    public HashMap(Map<? extends K, ? extends V> initial) {
        this();
        storeAll(initial);
    }

    public int size() { return size; }

    public boolean isEmpty() { return size == 0; }

    public boolean containsKey(Object key) { return find(spread(key), key) != null; }

    public V get(Object key) {
        Node<K, V> node = find(spread(key), key);
        return node == null ? null : node.value;
    }

    public V getOrDefault(Object key, V fallback) {
        Node<K, V> node = find(spread(key), key);
        return node == null ? fallback : node.value;
    }

    public V put(K key, V value) { return store(key, value, true); }

    public V putIfAbsent(K key, V value) { return store(key, value, false); }

    public void putAll(Map<? extends K, ? extends V> other) { storeAll(other); }

    public V remove(Object key) {
        Node<K, V> node = find(spread(key), key);
        if (node == null)
            return null;
        unlink(node, true);
        return node.value;
    }

    public void clear() {
        if (size > 0)
            Arrays.fill(table, null);
        indexes = null;
        size = 0;
        modCount++;
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        int hash = spread(key);
        Node<K, V> node = findToUpdate(hash, key);
        if (node != null && node.value != null) {
            accessed(node);
            return node.value;
        }
        int before = modCount;
        V value = function.apply(key);
        AbstractCollection.checkUnchanged(modCount, before);
        return value == null ? null : update(node, hash, key, value);
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        int hash = spread(key);
        Node<K, V> node = findToUpdate(hash, key);
        int before = modCount;
        V value = function.apply(key, node == null ? null : node.value);
        AbstractCollection.checkUnchanged(modCount, before);
        return update(node, hash, key, value);
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        Objects.requireNonNull(value);
        int hash = spread(key);
        Node<K, V> node = findToUpdate(hash, key);
        int before = modCount;
        V merged = node == null || node.value == null ? value : function.apply(node.value, value);
        AbstractCollection.checkUnchanged(modCount, before);
        return update(node, hash, key, merged);
    }

    public Set<Map.Entry<K, V>> entrySet() {
        return new EntryView() {
            public Iterator<Map.Entry<K, V>> iterator() {
                return new Walk<Map.Entry<K, V>>() {
                    public Map.Entry<K, V> next() { return advance(); }
                };
            }
        };
    }

    public Object clone() {
        HashMap<K, V> copy = Cloning.shallow(() -> super.clone());
        copy.forgetEntries();
        copy.storeAll(this);
        return copy;
    }

    static int powerOfTwoAtLeast(int count) {
        return count <= 1 ? 1 : Integer.highestOneBit(Math.min(count, MAX_CAPACITY) - 1) << 1;
    }

    static int spread(Object key) {
        int hash = key == null ? 0 : key.hashCode();
        return hash ^ hash >>> 16;
    }
    final Node<K, V> find(int hash, Object key) {
        Node<K, V>[] buckets = table;
        if (buckets == null)
            return null;
        int bucket = hash & buckets.length - 1;
        if (indexes != null && indexes[bucket] != null)
            return indexes[bucket].find(hash, key);
        Node<K, V> node = buckets[bucket];
        while (node != null && !node.matches(hash, key))
            node = node.next;
        return node;
    }

    Iterator<K> keyIterator() {
        return new Walk<K>() {
            public K next() { return advance().key; }
        };
    }

    Iterator<V> valueIterator() {
        return new Walk<V>() {
            public V next() { return advance().value; }
        };
    }
    // LinkedHashMap overrides these.
    Node<K, V> newNode(int hash, K key, V value) { return new Node<>(hash, key, value); }

    void inserted() {}

    void accessed(Node<K, V> node) {}

    void removed(Node<K, V> node) {}

    void forgetEntries() {
        table = null;
        indexes = null;
        size = 0;
        threshold = 0;
    }

    /** The next node in the order of iteration, or for null the first. */
    Node<K, V> after(Node<K, V> node) {
        if (node != null && node.next != null)
            return node.next;
        Node<K, V>[] buckets = table;
        for (int i = node == null ? 0 : (node.hash & buckets.length - 1) + 1;
                size > 0 && i < buckets.length; i++)
            if (buckets[i] != null)
                return buckets[i];
        return null;
    }

    /** Under an iterator, the rest of the chain must keep its order. */
    final void unlink(Node<K, V> node, boolean mayReorder) {
        int bucket = node.hash & table.length - 1;
        if (indexes != null && indexes[bucket] != null) {
            ChainIndex<K, V> index = indexes[bucket];
            boolean stillPays = index.remove(node, mayReorder);
            table[bucket] = index.chain();
            if (!stillPays)
                indexes[bucket] = null;
        } else if (table[bucket] == node) {
            table[bucket] = node.next;
        } else {
            Node<K, V> previous = table[bucket];
            while (previous.next != node)
                previous = previous.next;
            previous.next = node.next;
        }
        size--;
        modCount++;
        removed(node);
    }

    private V store(K key, V value, boolean overwrite) {
        int hash = spread(key);
        Node<K, V> node = find(hash, key);
        if (node != null) {
            V old = node.value;
            if (overwrite || old == null)
                node.value = value;
            accessed(node);
            return old;
        }
        if (table == null)
            grow();
        link(newNode(hash, key, value), false);
        if (size > threshold)
            grow();
        inserted();
        return null;
    }

    private void storeAll(Map<? extends K, ? extends V> other) {
        int count = other.size();
        if (table == null && count > 0)
            threshold = Math.max(threshold, powerOfTwoAtLeast((int) (count / load + 1)));
        while (table != null && count > threshold)
            grow();
        for (Map.Entry<? extends K, ? extends V> entry : other.entrySet())
            store(entry.getKey(), entry.getValue(), true);
    }

    /**
     * The functional updates grow the table before their work, and put a new key first in its
     * chain.
     */
    private Node<K, V> findToUpdate(int hash, K key) {
        if (table == null || size > threshold)
            grow();
        return find(hash, key);
    }

    private V update(Node<K, V> node, int hash, K key, V value) {
        if (value == null) {
            if (node != null)
                unlink(node, true);
        } else if (node != null) {
            node.value = value;
            accessed(node);
        } else {
            link(newNode(hash, key, value), true);
            inserted();
        }
        return value;
    }

    private void link(Node<K, V> node, boolean atFront) {
        int bucket = node.hash & table.length - 1;
        Node<K, V> first = table[bucket];
        size++;
        modCount++;
        if (first == null) {
            table[bucket] = node;
            return;
        }
        if (indexes != null && indexes[bucket] != null) {
            indexes[bucket].add(node);
            table[bucket] = indexes[bucket].chain();
            return;
        }
        Node<K, V> last = first;
        int length = 2;
        for (; last.next != null; length++)
            last = last.next;
        if (atFront) {
            node.next = first;
            table[bucket] = node;
        } else {
            last.next = node;
        }
        if (length > (atFront ? LONG_CHAIN - 1 : LONG_CHAIN))
            shorten(bucket);
    }

    private void shorten(int bucket) {
        if (table.length <= SMALL_TABLE)
            grow();
        else
            setIndex(bucket, new ChainIndex<>(table[bucket]));
    }

    @SuppressWarnings("unchecked")
    private void setIndex(int bucket, ChainIndex<K, V> index) {
        if (indexes == null)
            indexes = (ChainIndex<K, V>[]) new ChainIndex<?, ?>[ table.length ];
        indexes[bucket] = index;
        table[bucket] = index.chain();
    }

    @SuppressWarnings("unchecked")
    private void grow() {
        Node<K, V>[] old = table;
        ChainIndex<K, V>[] oldIndexes = indexes;
        if (old != null && old.length == MAX_CAPACITY) {
            threshold = Integer.MAX_VALUE;
            return;
        }
        int capacity = old != null ? 2 * old.length : threshold > 0 ? threshold : DEFAULT_CAPACITY;
        table = (Node<K, V>[]) new Node<?, ?>[ capacity ];
        indexes = null;
        threshold = old != null && old.length >= DEFAULT_CAPACITY
                ? Math.max(threshold, 2 * threshold)
                : (int) (capacity * load);
        for (int i = 0; old != null && i < old.length; i++) {
            if (old[i] != null)
                split(old[i], i, old.length);
            if (oldIndexes != null && oldIndexes[i] != null) {
                reindex(i, oldIndexes[i]);
                reindex(i + old.length, oldIndexes[i]);
            }
        }
    }

    /** Deals an old chain to its two new buckets, keeping the order in each. */
    private void split(Node<K, V> chain, int bucket, int bit) {
        Node<K, V> lastLow = null;
        Node<K, V> lastHigh = null;
        for (Node<K, V> node = chain; node != null;) {
            Node<K, V> next = node.next;
            node.next = null;
            if ((node.hash & bit) == 0)
                lastLow = append(bucket, lastLow, node);
            else
                lastHigh = append(bucket + bit, lastHigh, node);
            node = next;
        }
    }

    private Node<K, V> append(int bucket, Node<K, V> last, Node<K, V> node) {
        if (last == null)
            table[bucket] = node;
        else
            last.next = node;
        return node;
    }

    private void reindex(int bucket, ChainIndex<K, V> old) {
        int length = 0;
        for (Node<K, V> node = table[bucket]; node != null; node = node.next)
            length++;
        if (length >= LONG_CHAIN - 1)
            setIndex(bucket, length == old.size ? old : new ChainIndex<>(table[bucket]));
    }

    static class Node<K, V> extends Pair<K, V> {
        final int hash;
        Node<K, V> next;

        Node(int hash, K key, V value) {
            super(key, value);
            this.hash = hash;
        }
        final boolean matches(int wantedHash, Object wanted) {
            return hash == wantedHash && (key == wanted || wanted != null && wanted.equals(key));
        }
    }

    private abstract class Walk<T> implements Iterator<T> {
        private Node<K, V> ahead = after(null);
        private Node<K, V> returned;
        private int expectedModCount = modCount;

        public final boolean hasNext() { return ahead != null; }

        public final void remove() {
            if (returned == null)
                throw new IllegalStateException();
            AbstractCollection.checkUnchanged(modCount, expectedModCount);
            unlink(returned, false);
            returned = null;
            expectedModCount = modCount;
        }
        final Node<K, V> advance() {
            AbstractCollection.checkUnchanged(modCount, expectedModCount);
            returned = AbstractCollection.present(ahead);
            ahead = after(ahead);
            return returned;
        }
    }
}
