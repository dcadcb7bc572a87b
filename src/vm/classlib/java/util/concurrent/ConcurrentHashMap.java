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
import java.util.function.UnaryOperator;
import rtvm.internal.Monitors;
import rtvm.internal.SnapshotIterator;

/**
 * A HashMap behind one lock, which refuses null. Its iterators walk a snapshot. A function that
 * computes a value runs without the lock, and holds up only those who would change the same key.
 */
public class ConcurrentHashMap<K, V>
        extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    private final HashMap<K, V> map;

    /** The keys whose values are being computed, and by which thread. */
    private final HashMap<Object, Thread> reserved = new HashMap<>();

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
        Objects.requireNonNull(value);
        synchronized (map) {
            awaitTurn(key);
            return map.put(key, value);
        }
    }

    public V remove(Object key) {
        synchronized (map) {
            awaitTurn(key);
            return map.remove(key);
        }
    }

    public void clear() {
        for (K key : keySet())
            remove(key);
    }

    public V putIfAbsent(K key, V value) {
        Objects.requireNonNull(value);
        synchronized (map) {
            if (!containsKey(key))
                awaitTurn(key);
            return map.putIfAbsent(key, value);
        }
    }

    public boolean remove(Object key, Object value) {
        synchronized (map) {
            awaitTurn(key);
            return map.remove(key, value);
        }
    }

    public V replace(K key, V value) {
        Objects.requireNonNull(value);
        synchronized (map) {
            awaitTurn(key);
            return map.replace(key, value);
        }
    }

    public boolean replace(K key, V expected, V value) {
        Objects.requireNonNull(expected);
        Objects.requireNonNull(value);
        synchronized (map) {
            awaitTurn(key);
            return map.replace(key, expected, value);
        }
    }

    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        for (K key : keySet()) {
            V old = get(key);
            while (old != null && !replace(key, old, function.apply(key, old)))
                old = get(key);
        }
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        Objects.requireNonNull(function);
        V value = get(key);
        return value != null ? value : update(key, old -> old != null ? old : function.apply(key));
    }

    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        return update(key, old -> old == null ? null : function.apply(key, old));
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return update(key, old -> function.apply(key, old));
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        Objects.requireNonNull(value);
        Objects.requireNonNull(function);
        return update(key, old -> old == null ? value : function.apply(old, value));
    }

    /** Waits, in the lock, until no other thread is computing the key's value. */
    private void awaitTurn(Object key) {
        Objects.requireNonNull(key);
        Thread owner = reserved.isEmpty() ? null : reserved.get(key);
        if (owner == Thread.currentThread() && !map.containsKey(key))
            throw new IllegalStateException("Recursive update");
        if (owner != null && owner != Thread.currentThread())
            Monitors.awaitUninterruptibly(map, () -> !reserved.containsKey(key));
    }

    private V update(K key, UnaryOperator<V> function) {
        V value;
        boolean isOutermost;
        synchronized (map) {
            awaitTurn(key);
            value = map.get(key);
            isOutermost = reserved.put(key, Thread.currentThread()) == null;
        }
        try {
            value = function.apply(value);
            synchronized (map) {
                if (value == null)
                    map.remove(key);
                else
                    map.put(key, value);
            }
            return value;
        } finally {
            synchronized (map) {
                if (isOutermost)
                    reserved.remove(key);
                map.notifyAll();
            }
        }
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
