package java.util;

import java.io.Serializable;

/** A map built on its entry set. */
public abstract class AbstractMap<K, V> implements Map<K, V> {
    protected AbstractMap() {}

    public abstract Set<Map.Entry<K, V>> entrySet();

    public int size() { return entrySet().size(); }

    public boolean isEmpty() { return size() == 0; }

    public boolean containsKey(Object key) { return search(key) != null; }

    public boolean containsValue(Object value) {
        for (Map.Entry<K, V> entry : entrySet())
            if (Objects.equals(value, entry.getValue()))
                return true;
        return false;
    }

    public V get(Object key) {
        Map.Entry<K, V> entry = search(key);
        return entry == null ? null : entry.getValue();
    }

    public V put(K key, V value) { throw new UnsupportedOperationException(); }

    public V remove(Object key) {
        V old = get(key);
        AbstractCollection.removeFirstMatch(keyIterator(), key);
        return old;
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        for (Map.Entry<? extends K, ? extends V> entry : other.entrySet())
            put(entry.getKey(), entry.getValue());
    }

    public void clear() { entrySet().clear(); }

    public Set<K> keySet() {
        return new AbstractSet<K>() {
            public Iterator<K> iterator() { return keyIterator(); }

            public int size() { return AbstractMap.this.size(); }

            public boolean contains(Object key) { return containsKey(key); }

            public boolean remove(Object key) {
                if (!containsKey(key))
                    return false;
                AbstractMap.this.remove(key);
                return true;
            }

            public void clear() { AbstractMap.this.clear(); }
        };
    }

    public Collection<V> values() {
        return new AbstractCollection<V>() {
            public Iterator<V> iterator() { return valueIterator(); }

            public int size() { return AbstractMap.this.size(); }
        };
    }

    public boolean equals(Object other) {
        if (other == this)
            return true;
        if (!(other instanceof Map) || ((Map<?, ?>) other).size() != size())
            return false;
        try {
            for (Map.Entry<K, V> entry : entrySet())
                if (!holds((Map<?, ?>) other, entry))
                    return false;
            return true;
        } catch (ClassCastException | NullPointerException e) {
            return false;
        }
    }

    public int hashCode() { return entrySet().hashCode(); }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (Map.Entry<K, V> entry : entrySet())
            text.add(describe(entry.getKey()) + "=" + describe(entry.getValue()));
        return text.toString();
    }

    Iterator<K> keyIterator() {
        return new Projection<K>() {
            public K next() { return entries.next().getKey(); }
        };
    }

    Iterator<V> valueIterator() {
        return new Projection<V>() {
            public V next() { return entries.next().getValue(); }
        };
    }

    static <K, V> V putOrRemove(Map<K, V> map, K key, V value) {
        if (value == null)
            map.remove(key);
        else
            map.put(key, value);
        return value;
    }

    private static boolean holds(Map<?, ?> map, Map.Entry<?, ?> entry) {
        Object value = map.get(entry.getKey());
        return Objects.equals(entry.getValue(), value)
                && (value != null || map.containsKey(entry.getKey()));
    }

    private Map.Entry<K, V> search(Object key) {
        for (Map.Entry<K, V> entry : entrySet())
            if (Objects.equals(key, entry.getKey()))
                return entry;
        return null;
    }

    private String describe(Object part) {
        return part == this ? "(this Map)" : String.valueOf(part);
    }

    /** The entry set of a map that has its own size, get, containsKey, remove and clear. */
    abstract class EntryView extends AbstractSet<Map.Entry<K, V>> {
        public int size() { return AbstractMap.this.size(); }

        public boolean contains(Object entry) {
            return entry instanceof Map.Entry && holds(AbstractMap.this, (Map.Entry<?, ?>) entry);
        }

        public boolean remove(Object entry) {
            if (!contains(entry))
                return false;
            AbstractMap.this.remove(((Map.Entry<?, ?>) entry).getKey());
            return true;
        }

        public void clear() { AbstractMap.this.clear(); }
    }

    private abstract class Projection<T> implements Iterator<T> {
        final Iterator<Map.Entry<K, V>> entries = entrySet().iterator();

        public boolean hasNext() { return entries.hasNext(); }

        public void remove() { entries.remove(); }
    }

    /** An entry that stands alone. */
    public static class SimpleEntry<K, V> extends Pair<K, V> implements Serializable {
        public SimpleEntry(K key, V value) { super(key, value); }

        public SimpleEntry(Map.Entry<? extends K, ? extends V> entry) {
            super(entry.getKey(), entry.getValue());
        }
    }

    /** An entry that stands alone and cannot change. */
    public static class SimpleImmutableEntry<K, V> extends Pair<K, V> implements Serializable {
        public SimpleImmutableEntry(K key, V value) { super(key, value); }

        public SimpleImmutableEntry(Map.Entry<? extends K, ? extends V> entry) {
            super(entry.getKey(), entry.getValue());
        }

        @Override
        public V setValue(V newValue) {
            throw new UnsupportedOperationException();
        }
    }
}
