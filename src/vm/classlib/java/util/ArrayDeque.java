package java.util;

import java.io.Serializable;

/** A deque in a circular array, whose length is a power of two and whose free slots are null. */
public class ArrayDeque<E>
        extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {
    private static final int FIRST_CAPACITY = 16;
    private Object[] slots;
    private int head;
    private int size;

    public ArrayDeque() { slots = new Object[FIRST_CAPACITY]; }

    public ArrayDeque(int capacity) { slots = new Object[HashMap.powerOfTwoAtLeast(capacity)]; }

    public ArrayDeque(Collection<? extends E> initial) {
        this(initial.size());
        addAll(initial);
    }

    public int size() { return size; }

    public boolean isEmpty() { return size == 0; }

    public void addFirst(E element) {
        makeRoomFor(element);
        head = slot(-1);
        slots[head] = element;
        size++;
    }

    public void addLast(E element) {
        makeRoomFor(element);
        slots[slot(size++)] = element;
    }

    public boolean add(E element) {
        addLast(element);
        return true;
    }

    public boolean offer(E element) {
        addLast(element);
        return true;
    }

    public boolean offerFirst(E element) {
        addFirst(element);
        return true;
    }

    public boolean offerLast(E element) {
        addLast(element);
        return true;
    }

    public void push(E element) { addFirst(element); }

    public E pollFirst() {
        if (size == 0)
            return null;
        E element = take(0);
        head = slot(1);
        return element;
    }

    public E pollLast() { return size == 0 ? null : take(size - 1); }

    public E poll() { return pollFirst(); }

    public E removeFirst() { return present(pollFirst()); }

    public E removeLast() { return present(pollLast()); }

    public E remove() { return removeFirst(); }

    public E pop() { return removeFirst(); }

    public E peekFirst() { return at(0); }

    public E peekLast() { return at(size - 1); }

    public E peek() { return at(0); }

    public E getFirst() { return present(at(0)); }

    public E getLast() { return present(at(size - 1)); }

    public E element() { return getFirst(); }

    public boolean removeFirstOccurrence(Object element) { return remove(element); }

    public boolean removeLastOccurrence(Object element) {
        return removeFirstMatch(descendingIterator(), element);
    }

    public void clear() {
        while (size > 0)
            take(size - 1);
    }

    public Iterator<E> iterator() { return new Walk(0, 1); }

    public Iterator<E> descendingIterator() { return new Walk(size - 1, -1); }

    public ArrayDeque<E> clone() {
        ArrayDeque<E> copy = Cloning.shallow(() -> super.clone());
        copy.slots = slots.clone();
        return copy;
    }

    private int slot(int index) { return head + index & slots.length - 1; }

    @SuppressWarnings("unchecked")
    private E at(int index) {
        return (E) slots[slot(index)];
    }

    private E take(int index) {
        E element = at(index);
        slots[slot(index)] = null;
        size--;
        return element;
    }

    private void makeRoomFor(E element) {
        Objects.requireNonNull(element);
        if (size == slots.length)
            grow();
    }

    private void grow() {
        Object[] larger = new Object[2 * size];
        System.arraycopy(slots, head, larger, 0, size - head);
        System.arraycopy(slots, 0, larger, size - head, head);
        slots = larger;
        head = 0;
    }

    /** Closes the gap from the nearer end. */
    private void removeAt(int index) {
        if (index < size / 2) {
            for (int i = index; i > 0; i--)
                slots[slot(i)] = at(i - 1);
            take(0);
            head = slot(1);
        } else {
            for (int i = index; i < size - 1; i++)
                slots[slot(i)] = at(i + 1);
            take(size - 1);
        }
    }

    private final class Walk implements Iterator<E> {
        private final int step;
        private int position;
        private int expectedSize = size;
        private boolean canRemove;

        Walk(int position, int step) {
            this.position = position;
            this.step = step;
        }

        public boolean hasNext() { return position >= 0 && position < expectedSize; }

        public E next() {
            if (!hasNext())
                throw new NoSuchElementException();
            if (size < expectedSize)
                throw new ConcurrentModificationException();
            canRemove = true;
            position += step;
            return at(position - step);
        }

        public void remove() {
            if (!canRemove)
                throw new IllegalStateException();
            removeAt(position - step);
            if (step > 0)
                position--;
            expectedSize--;
            canRemove = false;
        }
    }
}
