package java.util;

import java.io.Serializable;

/** A doubly linked list, kept as a ring through a node that holds no element. */
public class LinkedList<E>
        extends AbstractSequentialList<E> implements List<E>, Deque<E>, Cloneable, Serializable {
    private Node<E> ring = new Node<>(null);
    private int size;

    public LinkedList() {}

    public LinkedList(Collection<? extends E> initial) { addAll(initial); }

    public int size() { return size; }

    public boolean isEmpty() { return size == 0; }

    public E get(int index) { return elementNode(index).element; }

    public E remove(int index) { return unlink(elementNode(index)); }

    public boolean add(E element) {
        linkBefore(ring, element);
        return true;
    }

    public boolean addAll(Collection<? extends E> added) { return addAll(size, added); }

    public void addFirst(E element) { linkBefore(ring.next, element); }

    public void addLast(E element) { linkBefore(ring, element); }

    public boolean offer(E element) { return add(element); }

    public boolean offerFirst(E element) {
        addFirst(element);
        return true;
    }

    public boolean offerLast(E element) {
        addLast(element);
        return true;
    }

    public void push(E element) { addFirst(element); }

    public E getFirst() { return existing(ring.next).element; }

    public E getLast() { return existing(ring.previous).element; }

    public E element() { return getFirst(); }

    public E peek() { return ring.next.element; }

    public E peekFirst() { return ring.next.element; }

    public E peekLast() { return ring.previous.element; }

    public E removeFirst() { return unlink(existing(ring.next)); }

    public E removeLast() { return unlink(existing(ring.previous)); }

    public E remove() { return removeFirst(); }

    public E pop() { return removeFirst(); }

    public E poll() { return size == 0 ? null : unlink(ring.next); }

    public E pollFirst() { return size == 0 ? null : unlink(ring.next); }

    public E pollLast() { return size == 0 ? null : unlink(ring.previous); }

    public boolean removeFirstOccurrence(Object element) { return remove(element); }

    public boolean removeLastOccurrence(Object element) {
        return removeFirstMatch(descendingIterator(), element);
    }

    public void clear() {
        ring = new Node<>(null);
        size = 0;
        modCount++;
    }

    public ListIterator<E> listIterator(int index) {
        checkPosition(index, size);
        return new Cursor(index);
    }

    public Iterator<E> descendingIterator() {
        ListIterator<E> it = listIterator(size);
        return new Iterator<E>() {
            public boolean hasNext() { return it.hasPrevious(); }

            public E next() { return it.previous(); }

            public void remove() { it.remove(); }
        };
    }

    public Object clone() {
        LinkedList<E> copy = Cloning.shallow(() -> super.clone());
        copy.ring = new Node<>(null);
        copy.size = 0;
        copy.addAll(this);
        return copy;
    }

    private Node<E> existing(Node<E> node) {
        if (node == ring)
            throw new NoSuchElementException();
        return node;
    }

    private Node<E> elementNode(int index) {
        if (index < 0 || index >= size)
            throw outside(index, size);
        return node(index);
    }

    private Node<E> node(int index) {
        Node<E> node = ring;
        if (index < size / 2) {
            for (int i = 0; i <= index; i++)
                node = node.next;
        } else {
            for (int i = size; i > index; i--)
                node = node.previous;
        }
        return node;
    }

    private void linkBefore(Node<E> next, E element) {
        Node<E> node = new Node<>(element);
        node.next = next;
        node.previous = next.previous;
        node.previous.next = node;
        next.previous = node;
        size++;
        modCount++;
    }

    private E unlink(Node<E> node) {
        node.previous.next = node.next;
        node.next.previous = node.previous;
        size--;
        modCount++;
        return node.element;
    }

    private static final class Node<E> {
        E element;
        Node<E> next = this;
        Node<E> previous = this;

        Node(E element) { this.element = element; }
    }

    private final class Cursor implements ListIterator<E> {
        private Node<E> ahead;
        private Node<E> returned;
        private int position;
        private int expectedModCount = modCount;

        Cursor(int index) {
            ahead = node(index);
            position = index;
        }

        public boolean hasNext() { return position < size; }

        public boolean hasPrevious() { return position > 0; }

        public int nextIndex() { return position; }

        public int previousIndex() { return position - 1; }

        public E next() {
            checkUnchanged(modCount, expectedModCount);
            returned = existing(ahead);
            ahead = ahead.next;
            position++;
            return returned.element;
        }

        public E previous() {
            checkUnchanged(modCount, expectedModCount);
            returned = existing(ahead.previous);
            ahead = returned;
            position--;
            return returned.element;
        }

        public void set(E element) { current().element = element; }

        public void remove() {
            unlink(current());
            if (returned == ahead)
                ahead = ahead.next;
            else
                position--;
            returned = null;
            expectedModCount++;
        }

        public void add(E element) {
            checkUnchanged(modCount, expectedModCount);
            linkBefore(ahead, element);
            position++;
            returned = null;
            expectedModCount++;
        }

        private Node<E> current() {
            checkUnchanged(modCount, expectedModCount);
            if (returned == null)
                throw new IllegalStateException();
            return returned;
        }
    }
}
