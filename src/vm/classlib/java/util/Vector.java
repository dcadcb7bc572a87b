package java.util;

import java.io.Serializable;

/** An ArrayList behind a lock, with the methods of early Java. */
public class Vector<E>
        extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private ArrayList<E> list;

    public Vector() { list = new ArrayList<>(); }

    public Vector(int capacity) { list = new ArrayList<>(capacity); }

    public Vector(int capacity, int increment) { this(capacity); }

    public Vector(Collection<? extends E> initial) { list = new ArrayList<>(initial); }

    public synchronized int size() { return list.size(); }

    public synchronized E get(int index) { return list.get(checked(index)); }

    public synchronized E set(int index, E element) { return list.set(checked(index), element); }

    public synchronized boolean add(E element) {
        modCount++;
        return list.add(element);
    }

    public synchronized void add(int index, E element) {
        list.add(index == list.size() ? index : checked(index), element);
        modCount++;
    }

    public synchronized boolean addAll(Collection<? extends E> added) {
        modCount++;
        return list.addAll(added);
    }

    public synchronized E remove(int index) {
        modCount++;
        return list.remove(checked(index));
    }

    public synchronized boolean remove(Object element) { return super.remove(element); }

    public synchronized boolean contains(Object element) { return list.contains(element); }

    public synchronized int indexOf(Object element) { return list.indexOf(element); }

    public synchronized int indexOf(Object element, int from) {
        int found = list.subList(Math.min(from, size()), size()).indexOf(element);
        return found < 0 ? -1 : from + found;
    }

    public synchronized int lastIndexOf(Object element, int from) {
        return list.subList(0, from + 1).lastIndexOf(element);
    }

    public synchronized Object[] toArray() { return list.toArray(); }

    public synchronized void clear() { removeRange(0, size()); }

    public synchronized void ensureCapacity(int capacity) { list.ensureCapacity(capacity); }

    public synchronized void trimToSize() { list.trimToSize(); }

    public synchronized void setSize(int size) {
        while (size() < size)
            add(null);
        removeRange(size, size());
    }

    public synchronized void copyInto(Object[] array) {
        System.arraycopy(toArray(), 0, array, 0, size());
    }

    public synchronized E firstElement() {
        if (isEmpty())
            throw new NoSuchElementException();
        return get(0);
    }

    public synchronized E lastElement() {
        if (isEmpty())
            throw new NoSuchElementException();
        return get(size() - 1);
    }

    public E elementAt(int index) { return get(index); }

    public void setElementAt(E element, int index) { set(index, element); }

    public void addElement(E element) { add(element); }

    public void insertElementAt(E element, int index) { add(index, element); }

    public void removeElementAt(int index) { remove(index); }

    public boolean removeElement(Object element) { return remove(element); }

    public void removeAllElements() { clear(); }

    public Enumeration<E> elements() {
        return new Enumeration<E>() {
            private int position;

            public boolean hasMoreElements() { return position < size(); }

            public E nextElement() {
                if (!hasMoreElements())
                    throw new NoSuchElementException("Vector Enumeration");
                return get(position++);
            }
        };
    }

    public synchronized Object clone() {
        Vector<E> copy = Cloning.shallow(() -> super.clone());
        copy.list = new ArrayList<>(list);
        return copy;
    }

    protected synchronized void removeRange(int from, int to) {
        modCount++;
        list.removeRange(from, to);
    }

    private int checked(int index) {
        if (index < 0 || index >= list.size())
            throw new ArrayIndexOutOfBoundsException(index);
        return index;
    }
}
