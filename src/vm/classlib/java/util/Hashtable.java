package java.util;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A HashMap behind a lock that refuses null. Its order of iteration is HashMap's, unlike the
 * JDK's.
 */
public class Hashtable<K, V>
        extends Dictionary<K, V> implements Map<K, V>, Cloneable, Serializable {
    private HashMap<K, V> map;

    public Hashtable() { map = new HashMap<>(); }

    public Hashtable(int capacity) { map = new HashMap<>(capacity); }

    public Hashtable(int capacity, float load) { map = new HashMap<>(capacity, load); }

    public Hashtable(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    public synchronized int size() { return map.size(); }

    public synchronized boolean isEmpty() { return map.isEmpty(); }

    public synchronized boolean containsKey(Object key) {
        return map.containsKey(Objects.requireNonNull(key));
    }

    public synchronized boolean containsValue(Object value) { return map.containsValue(value); }

    public boolean contains(Object value) { return containsValue(value); }

    public synchronized V get(Object key) { return map.get(Objects.requireNonNull(key)); }

    public synchronized V put(K key, V value) {
        return map.put(Objects.requireNonNull(key), Objects.requireNonNull(value));
    }

    public synchronized void putAll(Map<? extends K, ? extends V> other) {
        other.forEach(this::put);
    }

    public synchronized V putIfAbsent(K key, V value) { return Map.super.putIfAbsent(key, value); }

    public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        return map.computeIfAbsent(key, function);
    }

    public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return map.compute(key, function);
    }

    public synchronized V merge(
            K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        return map.merge(key, value, function);
    }

    public synchronized V remove(Object key) { return map.remove(key); }

    public synchronized void clear() { map.clear(); }

    public Set<K> keySet() { return map.keySet(); }

    public Collection<V> values() { return map.values(); }

    public Set<Map.Entry<K, V>> entrySet() { return map.entrySet(); }

    public synchronized Enumeration<K> keys() {
        return Collections.enumeration(new ArrayList<>(keySet()));
    }

    public synchronized Enumeration<V> elements() {
        return Collections.enumeration(new ArrayList<>(values()));
    }

    public synchronized boolean equals(Object other) { return map.equals(other); }

    public synchronized int hashCode() { return map.hashCode(); }

    public synchronized String toString() { return map.toString(); }

    public synchronized Object clone() {
        Hashtable<K, V> copy = Cloning.shallow(() -> super.clone());
        copy.map = new HashMap<>(map);
        return copy;
    }
}
