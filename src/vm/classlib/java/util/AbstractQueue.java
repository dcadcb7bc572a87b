package java.util;

/** A queue built on offer, poll and peek. */
public abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {
    protected AbstractQueue() {}

    public boolean add(E element) {
        if (!offer(element))
            throw new IllegalStateException("Queue full");
        return true;
    }

    public E remove() { return present(poll()); }

    public E element() { return present(peek()); }

    public void clear() {
        while (!isEmpty())
            poll();
    }
}
