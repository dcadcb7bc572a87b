package java.util;

import java.io.Serializable;
import java.util.function.Predicate;
import rtvm.internal.SnapshotIterator;

/** A binary heap with its least element at the head. */
public class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {
    private static final int FIRST_CAPACITY = 11;
    private final Comparator<? super E> order;
    private Object[] heap;
    private int size;
    private int modCount;

    public PriorityQueue() { this(FIRST_CAPACITY, null); }

    public PriorityQueue(int capacity) { this(capacity, null); }

    public PriorityQueue(Comparator<? super E> order) { this(FIRST_CAPACITY, order); }

    public PriorityQueue(int capacity, Comparator<? super E> order) {
        if (capacity < 1)
            throw new IllegalArgumentException();
        this.heap = new Object[capacity];
        this.order = order;
    }

    public PriorityQueue(PriorityQueue<? extends E> initial) {
        this((Collection<? extends E>) initial);
    }

    public PriorityQueue(SortedSet<? extends E> initial) {
        this((Collection<? extends E>) initial);
    }

    public PriorityQueue(Collection<? extends E> initial) {
        this(initial.size() + 1, orderOf(initial));
        for (E element : initial)
            heap[size++] = Objects.requireNonNull(element);
        heapify();
    }

    public Comparator<? super E> comparator() { return order; }

    public int size() { return size; }

    public boolean isEmpty() { return size == 0; }

    @SuppressWarnings("unchecked")
    public E peek() {
        return (E) heap[0];
    }

    public boolean offer(E element) {
        Objects.requireNonNull(element);
        if (size == heap.length)
            heap = Arrays.copyOf(heap, 2 * size);
        siftUp(size, element);
        size++;
        modCount++;
        return true;
    }

    public E poll() {
        E least = peek();
        if (size > 0)
            removeAt(0);
        return least;
    }

    public boolean remove(Object element) {
        for (int i = 0; element != null && i < size; i++)
            if (element.equals(heap[i])) {
                removeAt(i);
                return true;
            }
        return false;
    }

    public boolean removeIf(Predicate<? super E> condition) {
        ArrayList<E> kept = new ArrayList<>(this);
        if (!kept.removeIf(condition))
            return false;
        clear();
        for (E element : kept)
            heap[size++] = element;
        heapify();
        return true;
    }

    public void clear() {
        Arrays.fill(heap, 0, size, null);
        size = 0;
        modCount++;
    }

    public Object[] toArray() { return Arrays.copyOf(heap, size); }

    /** Walks a copy, since a removal moves elements across the cursor. */
    public Iterator<E> iterator() {
        return new SnapshotIterator<E>(toArray(), this::removeSame) {
            private int expectedModCount = modCount;

            public E next() {
                checkUnchanged(modCount, expectedModCount);
                return super.next();
            }

            public void remove() {
                super.remove();
                expectedModCount = modCount;
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static <E> Comparator<? super E> orderOf(Collection<? extends E> elements) {
        if (elements instanceof SortedSet)
            return ((SortedSet<E>) elements).comparator();
        return elements instanceof PriorityQueue ? ((PriorityQueue<E>) elements).order : null;
    }

    private void removeSame(E element) {
        int index = 0;
        while (heap[index] != element)
            index++;
        removeAt(index);
    }

    private void removeAt(int index) {
        Object last = heap[--size];
        heap[size] = null;
        modCount++;
        if (index == size)
            return;
        siftDown(index, last);
        if (heap[index] == last)
            siftUp(index, last);
    }

    private void heapify() {
        for (int i = size / 2 - 1; i >= 0; i--)
            siftDown(i, heap[i]);
    }

    private void siftUp(int start, Object element) {
        int hole = start;
        while (hole > 0 && NaturalOrder.compare(order, element, heap[hole - 1 >> 1]) < 0) {
            heap[hole] = heap[hole - 1 >> 1];
            hole = hole - 1 >> 1;
        }
        heap[hole] = element;
    }

    private void siftDown(int start, Object element) {
        Object[] slots = heap;
        int hole = start;
        while (hole < size >> 1) {
            int child = 2 * hole + 1;
            if (child + 1 < size && NaturalOrder.compare(order, slots[child], slots[child + 1]) > 0)
                child++;
            if (NaturalOrder.compare(order, element, slots[child]) <= 0)
                break;
            slots[hole] = slots[child];
            hole = child;
        }
        slots[hole] = element;
    }
}
