package java.util;

/** The base of every map's entries. */
class Pair<K, V> implements Map.Entry<K, V> {
    final K key;
    V value;

    Pair(K key, V value) {
        this.key = key;
        this.value = value;
    }

    public K getKey() { return key; }

    public V getValue() { return value; }

    public V setValue(V newValue) {
        V old = value;
        value = newValue;
        return old;
    }

    public boolean equals(Object other) {
        return other instanceof Map.Entry && Objects.equals(key, ((Map.Entry<?, ?>) other).getKey())
                && Objects.equals(value, ((Map.Entry<?, ?>) other).getValue());
    }

    public int hashCode() { return Objects.hashCode(key) ^ Objects.hashCode(value); }

    public String toString() { return key + "=" + value; }
}
