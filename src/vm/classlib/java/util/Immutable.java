package java.util;

/** Builds what List.of, Set.of and Map.of return. Sets and maps keep the order of the arguments. */
final class Immutable {
    private Immutable() {}

    @SuppressWarnings("unchecked")
    static <E> List<E> list(Object... elements) {
        for (Object element : elements)
            Objects.requireNonNull(element);
        return Collections.unmodifiableList(Arrays.asList((E[]) elements));
    }

    @SuppressWarnings("unchecked")
    static <E> Set<E> set(Object... elements) {
        Set<E> set = new LinkedHashSet<>();
        for (Object element : elements)
            if (!set.add((E) Objects.requireNonNull(element)))
                throw new IllegalArgumentException("duplicate element: " + element);
        return Collections.unmodifiableSet(set);
    }

    static <K, V> Map<K, V> map(Iterable<? extends Map.Entry<? extends K, ? extends V>> entries) {
        Map<K, V> map = new LinkedHashMap<>();
        for (Map.Entry<? extends K, ? extends V> entry : entries)
            putNew(map, entry.getKey(), entry.getValue());
        return Collections.unmodifiableMap(map);
    }

    @SuppressWarnings("unchecked")
    static <K, V> Map<K, V> pairs(Object... keysAndValues) {
        Map<K, V> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2)
            putNew(map, (K) keysAndValues[i], (V) keysAndValues[i + 1]);
        return Collections.unmodifiableMap(map);
    }

    private static <K, V> void putNew(Map<K, V> map, K key, V value) {
        if (map.put(Objects.requireNonNull(key), Objects.requireNonNull(value)) != null)
            throw new IllegalArgumentException("duplicate key: " + key);
    }
}
