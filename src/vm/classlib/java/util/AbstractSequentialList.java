package java.util;

/** A list built on its list iterator. */
public abstract class AbstractSequentialList<E> extends AbstractList<E> {
    protected AbstractSequentialList() {}

    public abstract ListIterator<E> listIterator(int index);

    public Iterator<E> iterator() { return listIterator(0); }

    public E get(int index) { return before(index).next(); }

    public E set(int index, E element) {
        ListIterator<E> it = before(index);
        E old = it.next();
        it.set(element);
        return old;
    }

    public void add(int index, E element) { listIterator(index).add(element); }

    public E remove(int index) {
        ListIterator<E> it = before(index);
        E old = it.next();
        it.remove();
        return old;
    }

    private ListIterator<E> before(int index) {
        if (index == size())
            throw outside(index, size());
        return listIterator(index);
    }
}
