package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Collection;

/** A blocking queue in the order of arrival, with an optional bound. */
public class LinkedBlockingQueue<E> extends WaitingQueue<E> implements BlockingQueue<E> {
    public LinkedBlockingQueue() { this(Integer.MAX_VALUE); }

    public LinkedBlockingQueue(int capacity) { super(new ArrayDeque<>(), capacity); }

    public LinkedBlockingQueue(Collection<? extends E> initial) {
        super(new ArrayDeque<>(initial), Integer.MAX_VALUE);
    }
}
