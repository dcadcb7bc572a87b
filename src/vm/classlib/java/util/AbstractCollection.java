package java.util;

/** A collection built on its iterator and size. */
public abstract class AbstractCollection<E> implements Collection<E> {
    protected AbstractCollection() {}

    public abstract Iterator<E> iterator();

    public abstract int size();

    public boolean isEmpty() { return size() == 0; }

    public boolean contains(Object wanted) {
        for (E element : this)
            if (Objects.equals(wanted, element))
                return true;
        return false;
    }

    public Object[] toArray() {
        Object[] array = new Object[size()];
        int count = 0;
        for (E element : this) {
            if (count == array.length)
                array = Arrays.copyOf(array, 2 * count + 1);
            array[count++] = element;
        }
        return count == array.length ? array : Arrays.copyOf(array, count);
    }

    public <T> T[] toArray(T[] array) {
        Object[] elements = toArray();
        T[] result =
                array.length >= elements.length ? array : Arrays.copyOf(array, elements.length);
        System.arraycopy(elements, 0, result, 0, elements.length);
        if (result.length > elements.length)
            result[elements.length] = null;
        return result;
    }

    public boolean add(E element) { throw new UnsupportedOperationException(); }

    public boolean remove(Object element) { return removeFirstMatch(iterator(), element); }

    public boolean containsAll(Collection<?> elements) {
        for (Object element : elements)
            if (!contains(element))
                return false;
        return true;
    }

    public boolean addAll(Collection<? extends E> elements) {
        boolean changed = false;
        for (E element : elements)
            changed |= add(element);
        return changed;
    }

    public boolean removeAll(Collection<?> elements) { return removeIf(elements::contains); }

    public boolean retainAll(Collection<?> elements) {
        Objects.requireNonNull(elements);
        return removeIf(element -> !elements.contains(element));
    }

    public void clear() {
        for (Iterator<E> it = iterator(); it.hasNext();) {
            it.next();
            it.remove();
        }
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (E element : this)
            text.add(element == this ? "(this Collection)" : String.valueOf(element));
        return text.toString();
    }

    static boolean removeFirstMatch(Iterator<?> it, Object element) {
        while (it.hasNext())
            if (Objects.equals(element, it.next())) {
                it.remove();
                return true;
            }
        return false;
    }

    static <E> E present(E element) {
        if (element == null)
            throw new NoSuchElementException();
        return element;
    }

    static void checkUnchanged(int modCount, int expected) {
        if (modCount != expected)
            throw new ConcurrentModificationException();
    }
}
