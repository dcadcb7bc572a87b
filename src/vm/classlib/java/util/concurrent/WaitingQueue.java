package java.util.concurrent;

import java.util.Collection;
import java.util.Queue;
import rtvm.internal.Monitors;

/** A LockedQueue on which threads can wait. */
abstract class WaitingQueue<E> extends LockedQueue<E> implements BlockingQueue<E> {
    WaitingQueue(Queue<E> elements, int capacity) { super(elements, capacity); }

    public void put(E element) throws InterruptedException {
        offer(element, Monitors.FOREVER, TimeUnit.NANOSECONDS);
    }

    public E take() throws InterruptedException {
        return poll(Monitors.FOREVER, TimeUnit.NANOSECONDS);
    }

    public boolean offer(E element, long time, TimeUnit unit) throws InterruptedException {
        synchronized (elements) {
            return Monitors.await(elements, unit.toNanos(time), () -> elements.size() < capacity)
                    && offer(element);
        }
    }

    public E poll(long time, TimeUnit unit) throws InterruptedException {
        synchronized (elements) {
            return Monitors.await(elements, unit.toNanos(time), () -> !elements.isEmpty()) ? poll()
                                                                                           : null;
        }
    }

    public int remainingCapacity() { return capacity - size(); }

    public int drainTo(Collection<? super E> target) {
        synchronized (elements) {
            int count = elements.size();
            target.addAll(elements);
            clear();
            return count;
        }
    }
}
