package java.util;

import java.io.Serializable;

/** A map that compares its keys with ==. */
public class IdentityHashMap<K, V>
        extends AbstractMap<K, V> implements Map<K, V>, Serializable, Cloneable {
    private final HashMap<Identity, Map.Entry<K, V>> entries = new HashMap<>();

    public IdentityHashMap() {}

    public IdentityHashMap(int expectedSize) {
        if (expectedSize < 0)
            throw new IllegalArgumentException("expectedMaxSize is negative: " + expectedSize);
    }

    public IdentityHashMap(Map<? extends K, ? extends V> initial) { putAll(initial); }

    public int size() { return entries.size(); }

    public boolean containsKey(Object key) { return entries.containsKey(new Identity(key)); }

    public boolean containsValue(Object wanted) {
        for (V value : values())
            if (value == wanted)
                return true;
        return false;
    }

    public V get(Object key) { return valueOf(entries.get(new Identity(key))); }

    public V put(K key, V value) {
        return valueOf(entries.put(new Identity(key), new Pair<>(key, value)));
    }

    public V remove(Object key) { return valueOf(entries.remove(new Identity(key))); }

    public void clear() { entries.clear(); }

    public Set<Map.Entry<K, V>> entrySet() {
        return new EntryView() {
            public Iterator<Map.Entry<K, V>> iterator() { return entries.valueIterator(); }
        };
    }

    public Object clone() { return new IdentityHashMap<>(this); }

    private V valueOf(Map.Entry<K, V> entry) { return entry == null ? null : entry.getValue(); }

    private static final class Identity {
        private final Object object;

        Identity(Object object) { this.object = object; }

        public boolean equals(Object other) {
            return other instanceof Identity && object == ((Identity) other).object;
        }

        public int hashCode() { return System.identityHashCode(object); }
    }
}
