package java.util;

import java.io.Serializable;
import rtvm.internal.SnapshotIterator;

/** A map from the constants of one enum, in an array by ordinal. */
public class EnumMap<K extends Enum<K>, V>
        extends AbstractMap<K, V> implements Serializable, Cloneable {
    private final Class<K> type;
    private final Pair<K, V>[] slots;
    private int size;

    @SuppressWarnings("unchecked")
    public EnumMap(Class<K> type) {
        this.type = type;
        slots = (Pair<K, V>[]) new Pair<?, ?>[ type.getEnumConstants().length ];
    }

    public EnumMap(EnumMap<K, ? extends V> initial) { this((Map<K, ? extends V>) initial); }

    public EnumMap(Map<K, ? extends V> initial) {
        this(keyType(initial));
        putAll(initial);
    }

    public int size() { return size; }

    public boolean containsKey(Object key) { return find(key) != null; }

    public V get(Object key) {
        Pair<K, V> entry = find(key);
        return entry == null ? null : entry.value;
    }

    public V put(K key, V value) {
        if (!accepts(Objects.requireNonNull(key)))
            throw new ClassCastException(key.getClass() + " != " + type);
        if (slots[key.ordinal()] != null)
            return slots[key.ordinal()].setValue(value);
        slots[key.ordinal()] = new Pair<>(key, value);
        size++;
        return null;
    }

    public V remove(Object key) {
        Pair<K, V> entry = find(key);
        if (entry == null)
            return null;
        slots[entry.key.ordinal()] = null;
        size--;
        return entry.value;
    }

    public void clear() {
        Arrays.fill(slots, null);
        size = 0;
    }

    public Set<Map.Entry<K, V>> entrySet() {
        return new EntryView() {
            public Iterator<Map.Entry<K, V>> iterator() {
                Object[] entries = new Object[size];
                int count = 0;
                for (Pair<K, V> entry : slots)
                    if (entry != null)
                        entries[count++] = entry;
                return new SnapshotIterator<>(entries, this::remove);
            }
        };
    }

    public EnumMap<K, V> clone() { return new EnumMap<>(this); }

    Class<K> keyType() { return type; }

    private static <K extends Enum<K>> Class<K> keyType(Map<K, ?> map) {
        if (map instanceof EnumMap)
            return ((EnumMap<K, ?>) map).type;
        if (map.isEmpty())
            throw new IllegalArgumentException("Specified map is empty");
        return map.keySet().iterator().next().getDeclaringClass();
    }

    private boolean accepts(Object key) {
        return key != null && (key.getClass() == type || type.isInstance(key));
    }

    private Pair<K, V> find(Object key) {
        return accepts(key) ? slots[((Enum<?>) key).ordinal()] : null;
    }
}
