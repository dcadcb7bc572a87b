package java.util.concurrent;

import java.util.Comparator;
import java.util.PriorityQueue;

/** An unbounded blocking queue that hands out its least element. */
public class PriorityBlockingQueue<E> extends WaitingQueue<E> implements BlockingQueue<E> {
    public PriorityBlockingQueue() { this(1); }

    public PriorityBlockingQueue(int capacity) { this(capacity, null); }

    public PriorityBlockingQueue(int capacity, Comparator<? super E> order) {
        super(new PriorityQueue<>(capacity, order), Integer.MAX_VALUE);
    }
}
