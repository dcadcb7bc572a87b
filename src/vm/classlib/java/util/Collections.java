package java.util;

import java.util.concurrent.ThreadLocalRandom;

/** Algorithms on collections, and views of them. */
public class Collections {
    @SuppressWarnings("rawtypes")
    public static final List EMPTY_LIST = unmodifiableList(new ArrayList<>());

    @SuppressWarnings("rawtypes")
    public static final Set EMPTY_SET = unmodifiableSet(new HashSet<>());

    @SuppressWarnings("rawtypes")
    public static final Map EMPTY_MAP = unmodifiableMap(new HashMap<>());

    private Collections() {}

    public static <T extends Comparable<? super T>> void sort(List<T> list) { list.sort(null); }

    public static <T> void sort(List<T> list, Comparator<? super T> order) { list.sort(order); }

    public static <T> int binarySearch(List<? extends Comparable<? super T>> list, T key) {
        return search(list, 0, list.size(), key, null);
    }

    public static <T> int binarySearch(List<? extends T> list, T key, Comparator<? super T> order) {
        return search(list, 0, list.size(), key, order);
    }

    public static void reverse(List<?> list) {
        Object[] all = list.toArray();
        for (int i = 0; i < all.length / 2; i++)
            swap(all, i, all.length - 1 - i);
        overwrite(list, all);
    }

    public static void shuffle(List<?> list) { shuffle(list, ThreadLocalRandom.current()); }

    public static void shuffle(List<?> list, Random random) {
        Object[] all = list.toArray();
        for (int left = all.length; left > 1; left--)
            swap(all, left - 1, random.nextInt(left));
        overwrite(list, all);
    }

    public static void rotate(List<?> list, int distance) {
        Object[] all = list.toArray();
        Object[] rotated = new Object[all.length];
        for (int i = 0; i < all.length; i++)
            rotated[Math.floorMod(i + (long) distance, all.length)] = all[i];
        overwrite(list, rotated);
    }

    @SuppressWarnings("unchecked")
    public static void swap(List<?> list, int i, int j) {
        List<Object> any = (List<Object>) list;
        any.set(i, any.set(j, any.get(i)));
    }

    public static <T> void fill(List<? super T> list, T value) {
        overwrite(list, nCopies(list.size(), value).toArray());
    }

    public static <T> void copy(List<? super T> target, List<? extends T> source) {
        if (source.size() > target.size())
            throw new IndexOutOfBoundsException("Source does not fit in dest");
        overwrite(target, source.toArray());
    }

    public static <T> boolean replaceAll(List<T> list, T old, T value) {
        boolean found = list.contains(old);
        list.replaceAll(element -> Objects.equals(old, element) ? value : element);
        return found;
    }

    public static int indexOfSubList(List<?> list, List<?> part) {
        for (int at = 0; at + part.size() <= list.size(); at++)
            if (list.subList(at, at + part.size()).equals(part))
                return at;
        return -1;
    }

    public static int lastIndexOfSubList(List<?> list, List<?> part) {
        for (int at = list.size() - part.size(); at >= 0; at--)
            if (list.subList(at, at + part.size()).equals(part))
                return at;
        return -1;
    }

    public static <T extends Object & Comparable<? super T>> T min(
            Collection<? extends T> elements) {
        return min(elements, null);
    }

    public static <T extends Object & Comparable<? super T>> T max(
            Collection<? extends T> elements) {
        return max(elements, null);
    }

    public static <T> T min(Collection<? extends T> elements, Comparator<? super T> order) {
        return extreme(elements, order, -1);
    }

    public static <T> T max(Collection<? extends T> elements, Comparator<? super T> order) {
        return extreme(elements, order, 1);
    }

    public static int frequency(Collection<?> elements, Object wanted) {
        int count = 0;
        for (Object element : elements)
            if (Objects.equals(wanted, element))
                count++;
        return count;
    }

    public static boolean disjoint(Collection<?> a, Collection<?> b) {
        if (a instanceof Set && !(b instanceof Set))
            return disjoint(b, a);
        for (Object element : a)
            if (b.contains(element))
                return false;
        return true;
    }

    @SafeVarargs
    public static <T> boolean addAll(Collection<? super T> target, T... elements) {
        boolean changed = false;
        for (T element : elements)
            changed |= target.add(element);
        return changed;
    }

    public static <T> Comparator<T> reverseOrder() { return reverseOrder(null); }

    public static <T> Comparator<T> reverseOrder(Comparator<T> order) {
        return (a, b) -> NaturalOrder.compare(order, b, a);
    }

    @SuppressWarnings("unchecked")
    public static final <T> List<T> emptyList() {
        return EMPTY_LIST;
    }

    @SuppressWarnings("unchecked")
    public static final <T> Set<T> emptySet() {
        return EMPTY_SET;
    }

    @SuppressWarnings("unchecked")
    public static final <K, V> Map<K, V> emptyMap() {
        return EMPTY_MAP;
    }

    public static <T> ListIterator<T> emptyListIterator() {
        return Collections.<T>emptyList().listIterator();
    }

    public static <T> Enumeration<T> emptyEnumeration() { return enumeration(emptyList()); }

    public static <T> Iterator<T> emptyIterator() { return Collections.<T>emptyList().iterator(); }

    public static <T> List<T> singletonList(T element) { return nCopies(1, element); }

    public static <T> Set<T> singleton(T element) {
        return unmodifiableSet(new HashSet<>(singletonList(element)));
    }

    public static <K, V> Map<K, V> singletonMap(K key, V value) {
        Map<K, V> map = new HashMap<>(2);
        map.put(key, value);
        return unmodifiableMap(map);
    }

    public static <T> List<T> nCopies(int count, T element) {
        if (count < 0)
            throw new IllegalArgumentException("List length = " + count);
        return new AbstractList<T>() {
            public int size() { return count; }

            public T get(int index) {
                if (index < 0 || index >= count)
                    throw outside(index, count);
                return element;
            }
        };
    }

    public static <T> Collection<T> unmodifiableCollection(Collection<? extends T> elements) {
        return new ReadOnly.CollectionView<>(elements);
    }

    public static <T> List<T> unmodifiableList(List<? extends T> list) {
        return new ReadOnly.ListView<>(list);
    }

    public static <T> Set<T> unmodifiableSet(Set<? extends T> set) {
        return new ReadOnly.SetView<>(set);
    }

    public static <K, V> Map<K, V> unmodifiableMap(Map<? extends K, ? extends V> map) {
        return new ReadOnly.MapView<>(map);
    }

    public static <T> SortedSet<T> unmodifiableSortedSet(SortedSet<T> set) {
        return new ReadOnly.SortedSetView<>(set);
    }

    public static <K, V> SortedMap<K, V> unmodifiableSortedMap(SortedMap<K, ? extends V> map) {
        return new ReadOnly.SortedMapView<>(map);
    }

    public static <T> Collection<T> synchronizedCollection(Collection<T> elements) {
        return new Locked.CollectionView<>(elements, null);
    }

    public static <T> List<T> synchronizedList(List<T> list) {
        return new Locked.ListView<>(list, null);
    }

    public static <T> Set<T> synchronizedSet(Set<T> set) { return new Locked.SetView<>(set, null); }

    public static <K, V> Map<K, V> synchronizedMap(Map<K, V> map) {
        return new Locked.MapView<>(map);
    }

    public static <E> Set<E> newSetFromMap(Map<E, Boolean> map) {
        if (!map.isEmpty())
            throw new IllegalArgumentException("Map is non-empty");
        return new AbstractSet<E>() {
            public int size() { return map.size(); }

            public boolean contains(Object element) { return map.containsKey(element); }

            public boolean add(E element) { return map.put(element, Boolean.TRUE) == null; }

            public boolean remove(Object element) { return map.remove(element) != null; }

            public Iterator<E> iterator() { return map.keySet().iterator(); }
        };
    }

    public static <T> Enumeration<T> enumeration(Collection<T> elements) {
        Iterator<T> it = elements.iterator();
        return new Enumeration<T>() {
            public boolean hasMoreElements() { return it.hasNext(); }

            public T nextElement() { return it.next(); }
        };
    }

    public static <T> ArrayList<T> list(Enumeration<T> elements) {
        ArrayList<T> list = new ArrayList<>();
        while (elements.hasMoreElements())
            list.add(elements.nextElement());
        return list;
    }

    @SuppressWarnings("unchecked")
    static void overwrite(List<?> list, Object[] values) {
        ListIterator<Object> it = ((List<Object>) list).listIterator();
        for (Object value : values) {
            it.next();
            it.set(value);
        }
    }

    static int search(List<?> list, int from, int to, Object key, Comparator<?> order) {
        int low = from;
        for (int high = to - 1; low <= high;) {
            int middle = low + high >>> 1;
            int side = NaturalOrder.compare(order, list.get(middle), key);
            if (side == 0)
                return middle;
            if (side < 0)
                low = middle + 1;
            else
                high = middle - 1;
        }
        return -low - 1;
    }

    private static void swap(Object[] array, int i, int j) {
        Object value = array[i];
        array[i] = array[j];
        array[j] = value;
    }

    private static <T> T extreme(
            Collection<? extends T> elements, Comparator<? super T> order, int sign) {
        Iterator<? extends T> it = elements.iterator();
        T best = it.next();
        while (it.hasNext()) {
            T next = it.next();
            if (Integer.signum(NaturalOrder.compare(order, next, best)) == sign)
                best = next;
        }
        return best;
    }
}
