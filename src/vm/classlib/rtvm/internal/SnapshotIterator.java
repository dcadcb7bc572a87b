package rtvm.internal;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;

/** Walks a copy of a collection's elements, and passes removals on to the collection. */
public class SnapshotIterator<E> implements Iterator<E> {
    private final Object[] elements;
    private final Consumer<E> remover;
    private int position;
    private boolean canRemove;

    public SnapshotIterator(Object[] elements, Consumer<E> remover) {
        this.elements = elements;
        this.remover = remover;
    }

    public boolean hasNext() { return position < elements.length; }

    @SuppressWarnings("unchecked")
    public E next() {
        if (!hasNext())
            throw new NoSuchElementException();
        canRemove = true;
        return (E) elements[position++];
    }

    @SuppressWarnings("unchecked")
    public void remove() {
        if (!canRemove)
            throw new IllegalStateException();
        canRemove = false;
        remover.accept((E) elements[position - 1]);
    }
}
