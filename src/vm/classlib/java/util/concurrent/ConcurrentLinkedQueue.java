package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;

/** An unbounded queue that threads can share. */
public class ConcurrentLinkedQueue<E> extends LockedQueue<E> implements Queue<E> {
    public ConcurrentLinkedQueue() { this(List.of()); }

    public ConcurrentLinkedQueue(Collection<? extends E> initial) {
        super(new ArrayDeque<>(initial), Integer.MAX_VALUE);
    }
}
