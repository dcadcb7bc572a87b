package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.Iterator;
import java.util.Queue;
import rtvm.internal.SnapshotIterator;

/** A queue behind a lock. Its iterators walk a snapshot. */
abstract class LockedQueue<E> extends AbstractQueue<E> implements Serializable {
    final Queue<E> elements;
    final int capacity;

    LockedQueue(Queue<E> elements, int capacity) {
        if (capacity <= 0)
            throw new IllegalArgumentException();
        this.elements = elements;
        this.capacity = capacity;
    }

    public int size() {
        synchronized (elements) { return elements.size(); }
    }

    public E peek() {
        synchronized (elements) { return elements.peek(); }
    }

    public boolean offer(E element) {
        synchronized (elements) {
            elements.notifyAll();
            return elements.size() < capacity && elements.offer(element);
        }
    }

    public E poll() {
        synchronized (elements) {
            elements.notifyAll();
            return elements.poll();
        }
    }

    public boolean remove(Object element) {
        synchronized (elements) {
            elements.notifyAll();
            return elements.remove(element);
        }
    }

    public Iterator<E> iterator() {
        synchronized (elements) { return new SnapshotIterator<>(elements.toArray(), this::remove); }
    }
}
