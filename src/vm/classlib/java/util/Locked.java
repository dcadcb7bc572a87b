package java.util;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Views that hold one lock during every call. Whoever iterates must hold it too. */
final class Locked {
    private Locked() {}

    static class CollectionView<E> implements Collection<E>, Serializable {
        final Object lock;
        final Collection<E> base;

        /** A null lock stands for this view. */
        CollectionView(Collection<E> base, Object lock) {
            this.base = Objects.requireNonNull(base);
            this.lock = lock != null ? lock : this;
        }

        public Iterator<E> iterator() { return base.iterator(); }

        public int size() {
            synchronized (lock) { return base.size(); }
        }

        public boolean isEmpty() {
            synchronized (lock) { return base.isEmpty(); }
        }

        public boolean contains(Object element) {
            synchronized (lock) { return base.contains(element); }
        }

        public Object[] toArray() {
            synchronized (lock) { return base.toArray(); }
        }

        public <T> T[] toArray(T[] array) {
            synchronized (lock) { return base.toArray(array); }
        }

        public boolean add(E element) {
            synchronized (lock) { return base.add(element); }
        }

        public boolean remove(Object element) {
            synchronized (lock) { return base.remove(element); }
        }

        public boolean containsAll(Collection<?> elements) {
            synchronized (lock) { return base.containsAll(elements); }
        }

        public boolean addAll(Collection<? extends E> elements) {
            synchronized (lock) { return base.addAll(elements); }
        }

        public boolean removeAll(Collection<?> elements) {
            synchronized (lock) { return base.removeAll(elements); }
        }

        public boolean retainAll(Collection<?> elements) {
            synchronized (lock) { return base.retainAll(elements); }
        }

        public boolean removeIf(Predicate<? super E> condition) {
            synchronized (lock) { return base.removeIf(condition); }
        }

        public void forEach(Consumer<? super E> action) {
            synchronized (lock) { base.forEach(action); }
        }

        public void clear() {
            synchronized (lock) { base.clear(); }
        }

        public String toString() {
            synchronized (lock) { return base.toString(); }
        }
    }

    /** A view that equals whatever its base equals, as sets and lists do. */
    private static class ValueView<E> extends CollectionView<E> {
        ValueView(Collection<E> base, Object lock) { super(base, lock); }

        public boolean equals(Object other) {
            synchronized (lock) { return base.equals(other); }
        }

        public int hashCode() {
            synchronized (lock) { return base.hashCode(); }
        }
    }

    static final class SetView<E> extends ValueView<E> implements Set<E> {
        SetView(Set<E> base, Object lock) { super(base, lock); }
    }

    static final class ListView<E> extends ValueView<E> implements List<E> {
        private final List<E> list;

        ListView(List<E> list, Object lock) {
            super(list, lock);
            this.list = list;
        }

        public ListIterator<E> listIterator() { return list.listIterator(); }

        public ListIterator<E> listIterator(int index) { return list.listIterator(index); }

        public List<E> subList(int from, int to) {
            synchronized (lock) { return new ListView<>(list.subList(from, to), lock); }
        }

        public E get(int index) {
            synchronized (lock) { return list.get(index); }
        }

        public E set(int index, E element) {
            synchronized (lock) { return list.set(index, element); }
        }

        public void add(int index, E element) {
            synchronized (lock) { list.add(index, element); }
        }

        public E remove(int index) {
            synchronized (lock) { return list.remove(index); }
        }

        public boolean addAll(int index, Collection<? extends E> elements) {
            synchronized (lock) { return list.addAll(index, elements); }
        }

        public int indexOf(Object element) {
            synchronized (lock) { return list.indexOf(element); }
        }

        public int lastIndexOf(Object element) {
            synchronized (lock) { return list.lastIndexOf(element); }
        }

        public void sort(Comparator<? super E> order) {
            synchronized (lock) { list.sort(order); }
        }

        public void replaceAll(UnaryOperator<E> operator) {
            synchronized (lock) { list.replaceAll(operator); }
        }
    }

    static final class MapView<K, V> implements Map<K, V>, Serializable {
        private final Map<K, V> base;

        MapView(Map<K, V> base) { this.base = Objects.requireNonNull(base); }

        public Set<K> keySet() { return new SetView<>(base.keySet(), this); }

        public Collection<V> values() { return new CollectionView<>(base.values(), this); }

        public Set<Map.Entry<K, V>> entrySet() { return new SetView<>(base.entrySet(), this); }

        public synchronized int size() { return base.size(); }

        public synchronized boolean isEmpty() { return base.isEmpty(); }

        public synchronized boolean containsKey(Object key) { return base.containsKey(key); }

        public synchronized boolean containsValue(Object value) {
            return base.containsValue(value);
        }

        public synchronized V get(Object key) { return base.get(key); }

        public synchronized V getOrDefault(Object key, V fallback) {
            return base.getOrDefault(key, fallback);
        }

        public synchronized V put(K key, V value) { return base.put(key, value); }

        public synchronized V putIfAbsent(K key, V value) { return base.putIfAbsent(key, value); }

        public synchronized V remove(Object key) { return base.remove(key); }

        public synchronized boolean remove(Object key, Object value) {
            return base.remove(key, value);
        }

        public synchronized V replace(K key, V value) { return base.replace(key, value); }

        public synchronized boolean replace(K key, V expected, V value) {
            return base.replace(key, expected, value);
        }

        public synchronized void putAll(Map<? extends K, ? extends V> other) { base.putAll(other); }

        public synchronized void clear() { base.clear(); }

        public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
            base.forEach(action);
        }

        public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
            return base.computeIfAbsent(key, function);
        }

        public synchronized V computeIfPresent(
                K key, BiFunction<? super K, ? super V, ? extends V> function) {
            return base.computeIfPresent(key, function);
        }

        public synchronized V compute(
                K key, BiFunction<? super K, ? super V, ? extends V> function) {
            return base.compute(key, function);
        }

        public synchronized V merge(
                K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
            return base.merge(key, value, function);
        }

        public synchronized boolean equals(Object other) { return base.equals(other); }

        public synchronized int hashCode() { return base.hashCode(); }

        public synchronized String toString() { return base.toString(); }
    }
}
