package java.util;

import java.io.Serializable;
import java.util.function.Predicate;

/** Views that refuse every change, even one that would have no effect. */
final class ReadOnly {
    private ReadOnly() {}

    private static RuntimeException refusal() { return new UnsupportedOperationException(); }

    static class CollectionView<E> extends AbstractCollection<E> implements Serializable {
        final Collection<? extends E> base;

        CollectionView(Collection<? extends E> base) { this.base = Objects.requireNonNull(base); }

        public int size() { return base.size(); }

        public boolean contains(Object element) { return base.contains(element); }

        public Iterator<E> iterator() {
            Iterator<? extends E> it = base.iterator();
            return new Iterator<E>() {
                public boolean hasNext() { return it.hasNext(); }

                public E next() { return protect(it.next()); }

                public void remove() { throw refusal(); }
            };
        }

        public boolean remove(Object element) { throw refusal(); }

        public boolean addAll(Collection<? extends E> elements) { throw refusal(); }

        public boolean removeIf(Predicate<? super E> condition) { throw refusal(); }

        public void clear() { throw refusal(); }

        E protect(E element) { return element; }
    }

    static class SetView<E> extends CollectionView<E> implements Set<E> {
        SetView(Collection<? extends E> base) { super(base); }

        public boolean equals(Object other) { return other == this || base.equals(other); }

        public int hashCode() { return base.hashCode(); }
    }

    static final class SortedSetView<E> extends SetView<E> implements SortedSet<E> {
        private final SortedSet<E> set;

        SortedSetView(SortedSet<E> set) {
            super(set);
            this.set = set;
        }

        public Comparator<? super E> comparator() { return set.comparator(); }

        public SortedSet<E> subSet(E from, E to) {
            return new SortedSetView<>(set.subSet(from, to));
        }

        public SortedSet<E> headSet(E to) { return new SortedSetView<>(set.headSet(to)); }

        public SortedSet<E> tailSet(E from) { return new SortedSetView<>(set.tailSet(from)); }

        public E first() { return set.first(); }

        public E last() { return set.last(); }
    }

    static final class ListView<E> extends CollectionView<E> implements List<E>, RandomAccess {
        private final List<? extends E> list;

        ListView(List<? extends E> list) {
            super(list);
            this.list = list;
        }

        public E get(int index) { return list.get(index); }

        public int indexOf(Object element) { return list.indexOf(element); }

        public int lastIndexOf(Object element) { return list.lastIndexOf(element); }

        public Object[] toArray() { return list.toArray(); }

        public List<E> subList(int from, int to) { return new ListView<>(list.subList(from, to)); }

        public ListIterator<E> listIterator() { return listIterator(0); }

        public ListIterator<E> listIterator(int index) {
            return new AbstractList<E>() {
                public int size() { return list.size(); }

                public E get(int at) { return list.get(at); }
            }.listIterator(index);
        }

        public boolean equals(Object other) { return other == this || list.equals(other); }

        public int hashCode() { return list.hashCode(); }

        public E set(int index, E element) { throw refusal(); }

        public void add(int index, E element) { throw refusal(); }

        public E remove(int index) { throw refusal(); }

        public boolean addAll(int index, Collection<? extends E> elements) { throw refusal(); }

        public void sort(Comparator<? super E> order) { throw refusal(); }
    }

    static class MapView<K, V> extends AbstractMap<K, V> implements Serializable {
        private final Map<K, V> base;

        @SuppressWarnings("unchecked")
        MapView(Map<? extends K, ? extends V> base) {
            this.base = (Map<K, V>) Objects.requireNonNull(base);
        }

        public int size() { return base.size(); }

        public boolean containsKey(Object key) { return base.containsKey(key); }

        public V get(Object key) { return base.get(key); }

        public Set<K> keySet() { return new SetView<>(base.keySet()); }

        public Collection<V> values() { return new CollectionView<>(base.values()); }

        public Set<Map.Entry<K, V>> entrySet() {
            return new SetView<Map.Entry<K, V>>(base.entrySet()) {
                Map.Entry<K, V> protect(Map.Entry<K, V> entry) {
                    return new SimpleImmutableEntry<>(entry);
                }
            };
        }

        public V remove(Object key) { throw refusal(); }

        public V putIfAbsent(K key, V value) { throw refusal(); }

        public void putAll(Map<? extends K, ? extends V> other) { throw refusal(); }
    }

    static final class SortedMapView<K, V> extends MapView<K, V> implements SortedMap<K, V> {
        private final SortedMap<K, ? extends V> map;

        SortedMapView(SortedMap<K, ? extends V> map) {
            super(map);
            this.map = map;
        }

        public Comparator<? super K> comparator() { return map.comparator(); }

        public SortedMap<K, V> subMap(K from, K to) {
            return new SortedMapView<>(map.subMap(from, to));
        }

        public SortedMap<K, V> headMap(K to) { return new SortedMapView<>(map.headMap(to)); }

        public SortedMap<K, V> tailMap(K from) { return new SortedMapView<>(map.tailMap(from)); }

        public K firstKey() { return map.firstKey(); }

        public K lastKey() { return map.lastKey(); }
    }
}
