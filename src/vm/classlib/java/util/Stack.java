package java.util;

/** A Vector whose end is the top of a stack. */
public class Stack<E> extends Vector<E> {
    public Stack() {}

    public E push(E element) {
        add(element);
        return element;
    }

    public synchronized E pop() { return remove(top()); }

    public synchronized E peek() { return get(top()); }

    public boolean empty() { return isEmpty(); }

    public synchronized int search(Object element) {
        int index = lastIndexOf(element);
        return index < 0 ? -1 : size() - index;
    }

    private int top() {
        int size = size();
        if (size == 0)
            throw new EmptyStackException();
        return size - 1;
    }
}
