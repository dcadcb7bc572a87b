package java.util.concurrent;

import java.util.ArrayDeque;

/** A bounded blocking queue in the order of arrival. */
public class ArrayBlockingQueue<E> extends WaitingQueue<E> implements BlockingQueue<E> {
    public ArrayBlockingQueue(int capacity) { super(new ArrayDeque<>(), capacity); }

    public ArrayBlockingQueue(int capacity, boolean fair) { this(capacity); }
}
