package java.util;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A list in a growing array. */
public class ArrayList<E>
        extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private static final Object[] EMPTY = {};
    private static final int FIRST_CAPACITY = 10;
    private Object[] elements;
    private int size;

    public ArrayList() { elements = EMPTY; }

    public ArrayList(int capacity) {
        if (capacity < 0)
            throw new IllegalArgumentException("Illegal Capacity: " + capacity);
        elements = new Object[capacity];
    }

    public ArrayList(Collection<? extends E> initial) {
        elements = EMPTY;
        insertAll(0, initial.toArray());
    }

    public int size() { return size; }

    public boolean isEmpty() { return size == 0; }

    @SuppressWarnings("unchecked")
    public E get(int index) {
        if (index < 0 || index >= size)
            throw Objects.badIndex(index, size);
        return (E) elements[index];
    }

    public E set(int index, E element) {
        E old = at(index);
        elements[index] = element;
        return old;
    }

    public boolean add(E element) {
        if (size == elements.length)
            reserve(size + 1);
        elements[size++] = element;
        modCount++;
        return true;
    }

    public void add(int index, E element) {
        checkPosition(index, size);
        openGap(index, 1);
        elements[index] = element;
    }

    public boolean addAll(Collection<? extends E> added) {
        return insertAll(size, added.toArray());
    }

    public boolean addAll(int index, Collection<? extends E> added) {
        checkPosition(index, size);
        return insertAll(index, added.toArray());
    }

    public E remove(int index) {
        E old = at(index);
        closeGap(index, index + 1);
        return old;
    }

    public boolean remove(Object element) {
        int index = find(element);
        if (index >= 0)
            closeGap(index, index + 1);
        return index >= 0;
    }

    /**
     * Asks about every element first, so that a condition that throws leaves the list as it was.
     */
    public boolean removeIf(Predicate<? super E> condition) {
        int expectedModCount = modCount;
        boolean[] doomed = new boolean[size];
        for (int i = 0; i < doomed.length && modCount == expectedModCount; i++)
            doomed[i] = condition.test(at(i));
        checkUnchanged(modCount, expectedModCount);
        int kept = 0;
        for (int i = 0; i < size; i++)
            if (!doomed[i])
                elements[kept++] = elements[i];
        if (kept == size)
            return false;
        closeGap(kept, size);
        return true;
    }

    public void clear() { closeGap(0, size); }

    public boolean contains(Object element) { return find(element) >= 0; }

    public int indexOf(Object element) { return find(element); }

    public Object[] toArray() {
        Object[] copy = new Object[size];
        System.arraycopy(elements, 0, copy, 0, size);
        return copy;
    }

    public Iterator<E> iterator() { return new Walk(); }

    public void forEach(Consumer<? super E> action) {
        int expectedModCount = modCount;
        for (int i = 0; i < size && modCount == expectedModCount; i++)
            action.accept(at(i));
        checkUnchanged(modCount, expectedModCount);
    }

    @SuppressWarnings("unchecked")
    public void sort(Comparator<? super E> order) {
        Arrays.sort((E[]) elements, 0, size, order);
        modCount++;
    }

    public void ensureCapacity(int capacity) { reserve(capacity); }

    public void trimToSize() { elements = toArray(); }

    public Object clone() {
        ArrayList<E> copy = Cloning.shallow(() -> super.clone());
        copy.elements = elements.clone();
        return copy;
    }

    protected void removeRange(int from, int to) {
        Objects.checkFromToIndex(from, to, size);
        closeGap(from, to);
    }

    @SuppressWarnings("unchecked")
    private E at(int index) {
        return (E) elements[Objects.checkIndex(index, size)];
    }

    private int find(Object element) {
        for (int i = 0; i < size; i++)
            if (element == null ? elements[i] == null : element.equals(elements[i]))
                return i;
        return -1;
    }

    private void reserve(int capacity) {
        if (capacity <= elements.length)
            return;
        Object[] larger = new Object[Math.max(Math.max(capacity, FIRST_CAPACITY), size + size / 2)];
        if (size > 0)
            System.arraycopy(elements, 0, larger, 0, size);
        elements = larger;
    }

    private boolean insertAll(int index, Object[] added) {
        openGap(index, added.length);
        System.arraycopy(added, 0, elements, index, added.length);
        return added.length > 0;
    }

    private void openGap(int index, int count) {
        reserve(size + count);
        if (index < size)
            System.arraycopy(elements, index, elements, index + count, size - index);
        size += count;
        modCount++;
    }

    private void closeGap(int from, int to) {
        if (to < size)
            System.arraycopy(elements, to, elements, from, size - to);
        int newSize = size - (to - from);
        for (int i = newSize; i < size; i++)
            elements[i] = null;
        size = newSize;
        modCount++;
    }

    private final class Walk implements Iterator<E> {
        private int position;
        private boolean canRemove;
        private int expectedModCount = modCount;

        public boolean hasNext() { return position != size; }

        @SuppressWarnings("unchecked")
        public E next() {
            if (modCount != expectedModCount || position >= size)
                throw failure();
            canRemove = true;
            return (E) elements[position++];
        }

        public void remove() {
            if (!canRemove)
                throw new IllegalStateException();
            checkUnchanged(modCount, expectedModCount);
            ArrayList.this.remove(--position);
            canRemove = false;
            expectedModCount = modCount;
        }

        private RuntimeException failure() {
            return modCount != expectedModCount ? new ConcurrentModificationException()
                                                : new NoSuchElementException();
        }
    }
}
