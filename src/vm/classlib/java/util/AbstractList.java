package java.util;

/** A list built on get and size. */
public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
    protected transient int modCount;

    protected AbstractList() {}

    public abstract E get(int index);

    public E set(int index, E element) { throw new UnsupportedOperationException(); }

    public void add(int index, E element) { throw new UnsupportedOperationException(); }

    public E remove(int index) { throw new UnsupportedOperationException(); }

    public boolean add(E element) {
        add(size(), element);
        return true;
    }

    @SuppressWarnings("unchecked")
    public boolean addAll(int index, Collection<? extends E> elements) {
        ListIterator<E> it = listIterator(index);
        Object[] added = elements.toArray();
        for (Object element : added)
            it.add((E) element);
        return added.length > 0;
    }

    public int indexOf(Object element) {
        for (ListIterator<E> it = listIterator(); it.hasNext();)
            if (Objects.equals(element, it.next()))
                return it.previousIndex();
        return -1;
    }

    public int lastIndexOf(Object element) {
        for (ListIterator<E> it = listIterator(size()); it.hasPrevious();)
            if (Objects.equals(element, it.previous()))
                return it.nextIndex();
        return -1;
    }

    public void clear() { removeRange(0, size()); }

    public Iterator<E> iterator() { return new Cursor(0); }

    public ListIterator<E> listIterator() { return listIterator(0); }

    public ListIterator<E> listIterator(int index) {
        checkPosition(index, size());
        return new Cursor(index);
    }

    public List<E> subList(int from, int to) {
        if (from < 0)
            throw new IndexOutOfBoundsException("fromIndex = " + from);
        if (to > size())
            throw new IndexOutOfBoundsException("toIndex = " + to);
        if (from > to)
            throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        return new SubList<>(this, from, to - from);
    }

    public boolean equals(Object other) {
        if (other == this)
            return true;
        if (!(other instanceof List))
            return false;
        Iterator<?> theirs = ((List<?>) other).iterator();
        for (E element : this)
            if (!theirs.hasNext() || !Objects.equals(element, theirs.next()))
                return false;
        return !theirs.hasNext();
    }

    public int hashCode() {
        int hash = 1;
        for (E element : this)
            hash = 31 * hash + Objects.hashCode(element);
        return hash;
    }

    protected void removeRange(int from, int to) {
        ListIterator<E> it = listIterator(from);
        for (int i = from; i < to; i++) {
            it.next();
            it.remove();
        }
    }

    static void checkPosition(int index, int size) {
        if (index < 0 || index > size)
            throw outside(index, size);
    }

    static RuntimeException outside(int index, int size) {
        return new IndexOutOfBoundsException("Index: " + index + ", Size: " + size);
    }

    private final class Cursor implements ListIterator<E> {
        private int position;
        private int returned = -1;
        private int expectedModCount = modCount;

        Cursor(int position) { this.position = position; }

        public boolean hasNext() { return position != size(); }

        public boolean hasPrevious() { return position != 0; }

        public int nextIndex() { return position; }

        public int previousIndex() { return position - 1; }

        public E next() {
            E element = visit(position);
            position++;
            return element;
        }

        public E previous() {
            E element = visit(position - 1);
            position--;
            return element;
        }

        public void set(E element) { AbstractList.this.set(current(), element); }

        public void remove() {
            AbstractList.this.remove(current());
            resumeAt(returned);
        }

        public void add(E element) {
            checkUnchanged(modCount, expectedModCount);
            AbstractList.this.add(position, element);
            resumeAt(position + 1);
        }

        private E visit(int index) {
            checkUnchanged(modCount, expectedModCount);
            if (index < 0 || index >= size())
                throw new NoSuchElementException();
            returned = index;
            return get(index);
        }

        private int current() {
            if (returned < 0)
                throw new IllegalStateException();
            checkUnchanged(modCount, expectedModCount);
            return returned;
        }

        private void resumeAt(int index) {
            position = index;
            returned = -1;
            expectedModCount = modCount;
        }
    }

    /** A window on its parent. Its modCount is the one that the parent should have. */
    private static final class SubList<E> extends AbstractList<E> {
        private final AbstractList<E> parent;
        private final int offset;
        private int size;

        SubList(AbstractList<E> parent, int offset, int size) {
            this.parent = parent;
            this.offset = offset;
            this.size = size;
            modCount = parent.modCount;
        }

        public int size() {
            checkUnchanged(parent.modCount, modCount);
            return size;
        }

        public E get(int index) { return parent.get(offset + Objects.checkIndex(index, size())); }

        public E set(int index, E element) {
            return parent.set(offset + Objects.checkIndex(index, size()), element);
        }

        public void add(int index, E element) {
            checkPosition(index, size());
            parent.add(offset + index, element);
            resized(1);
        }

        public E remove(int index) {
            E old = parent.remove(offset + Objects.checkIndex(index, size()));
            resized(-1);
            return old;
        }

        protected void removeRange(int from, int to) {
            checkUnchanged(parent.modCount, modCount);
            parent.removeRange(offset + from, offset + to);
            resized(from - to);
        }

        private void resized(int change) {
            size += change;
            modCount = parent.modCount;
        }
    }
}
