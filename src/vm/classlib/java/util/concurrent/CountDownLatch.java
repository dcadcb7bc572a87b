package java.util.concurrent;

import rtvm.internal.Monitors;

/** A gate that opens when its count reaches zero. */
public class CountDownLatch {
    private int count;

    public CountDownLatch(int count) {
        if (count < 0)
            throw new IllegalArgumentException("count < 0");
        this.count = count;
    }

    public void await() throws InterruptedException {
        await(Monitors.FOREVER, TimeUnit.NANOSECONDS);
    }

    public synchronized boolean await(long time, TimeUnit unit) throws InterruptedException {
        return Monitors.await(this, unit.toNanos(time), () -> count == 0);
    }

    public synchronized void countDown() {
        if (count > 0 && --count == 0)
            notifyAll();
    }

    public synchronized long getCount() { return count; }
}
