package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import rtvm.internal.SnapshotIterator;

/** A HashMap behind one lock, which refuses null. Its iterators walk a snapshot. */
public class ConcurrentHashMap<K, V>
        extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    private final HashMap<K, V> map;

    public ConcurrentHashMap() { map = new HashMap<>(); }

    public ConcurrentHashMap(int capacity) { map = new HashMap<>((int) (capacity / 0.75 + 1)); }

    public ConcurrentHashMap(int capacity, float load, int threads) { this(capacity); }

    public ConcurrentHashMap(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    public static <K> KeySetView<K, Boolean> newKeySet() {
        return new KeySetView<>(new ConcurrentHashMap<>(), Boolean.TRUE);
    }

    public int size() {
        synchronized (map) { return map.size(); }
    }

    public long mappingCount() { return size(); }

    public boolean containsKey(Object key) { return get(key) != null; }

    public V get(Object key) {
        synchronized (map) { return map.get(Objects.requireNonNull(key)); }
    }

    public V getOrDefault(Object key, V fallback) {
        V value = get(key);
        return value != null ? value : fallback;
    }

    public V put(K key, V value) {
        synchronized (map) {
            return map.put(Objects.requireNonNull(key), Objects.requireNonNull(value));
        }
    }

    public V remove(Object key) {
        synchronized (map) { return map.remove(Objects.requireNonNull(key)); }
    }

    public void clear() {
        synchronized (map) { map.clear(); }
    }

    public V putIfAbsent(K key, V value) {
        synchronized (map) { return super.putIfAbsent(key, value); }
    }

    public boolean remove(Object key, Object value) {
        synchronized (map) { return super.remove(key, value); }
    }

    public V replace(K key, V value) {
        synchronized (map) { return super.replace(key, value); }
    }

    public boolean replace(K key, V expected, V value) {
        synchronized (map) { return super.replace(key, expected, value); }
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        synchronized (map) { return super.computeIfAbsent(key, function); }
    }

    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        synchronized (map) { return super.computeIfPresent(key, function); }
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        synchronized (map) { return super.compute(key, function); }
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        synchronized (map) { return super.merge(key, value, function); }
    }

    public KeySetView<K, V> keySet() { return new KeySetView<>(this, null); }

    public Set<Map.Entry<K, V>> entrySet() {
        return new AbstractSet<Map.Entry<K, V>>() {
            public int size() { return ConcurrentHashMap.this.size(); }

            public Iterator<Map.Entry<K, V>> iterator() {
                synchronized (map) {
                    return new SnapshotIterator<>(map.entrySet().toArray(),
                            entry -> ConcurrentHashMap.this.remove(entry.getKey()));
                }
            }
        };
    }

    /** The keys of a map. It accepts additions if it has a value to give them. */
    public static class KeySetView<K, V> extends AbstractSet<K> implements Set<K>, Serializable {
        private final ConcurrentHashMap<K, V> owner;
        private final V filler;

        KeySetView(ConcurrentHashMap<K, V> owner, V filler) {
            this.owner = owner;
            this.filler = filler;
        }

        public int size() { return owner.size(); }

        public boolean contains(Object key) { return owner.containsKey(key); }

        public boolean add(K key) {
            return filler == null ? super.add(key) : owner.putIfAbsent(key, filler) == null;
        }

        public boolean remove(Object key) { return owner.remove(key) != null; }

        public Iterator<K> iterator() {
            synchronized (owner.map) {
                return new SnapshotIterator<>(owner.map.keySet().toArray(), owner::remove);
            }
        }
    }
}
