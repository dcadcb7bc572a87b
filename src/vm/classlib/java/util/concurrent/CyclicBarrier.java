package java.util.concurrent;

import rtvm.internal.Monitors;

/** A meeting point for a fixed number of threads, which can be used again. */
public class CyclicBarrier {
    private final int parties;
    private final Runnable action;
    private Round round = new Round();

    public CyclicBarrier(int parties) { this(parties, null); }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0)
            throw new IllegalArgumentException();
        this.parties = parties;
        this.action = action;
    }

    public int getParties() { return parties; }

    public synchronized int getNumberWaiting() { return round.arrived; }

    public synchronized boolean isBroken() { return round.broken; }

    public synchronized void reset() {
        round.broken = true;
        round = new Round();
        notifyAll();
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return arrive(Monitors.FOREVER);
    }

    public int await(long time, TimeUnit unit)
            throws InterruptedException, BrokenBarrierException, TimeoutException {
        int index = arrive(unit.toNanos(time));
        if (index < 0)
            throw new TimeoutException();
        return index;
    }

    /**
     * Returns how many parties were still to come, or -1 if time ran out. Leaving early breaks the
     * round.
     */
    private synchronized int arrive(long nanos)
            throws InterruptedException, BrokenBarrierException {
        Round mine = round;
        int missing = parties - ++mine.arrived;
        try {
            if (missing == 0 && !mine.broken) {
                if (action != null)
                    action.run();
                round = new Round();
            } else if (!Monitors.await(this, nanos, () -> round != mine || mine.broken))
                return -1;
        } finally {
            mine.broken |= round == mine;
            notifyAll();
        }
        if (mine.broken)
            throw new BrokenBarrierException();
        return missing;
    }

    private static final class Round {
        int arrived;
        boolean broken;
    }
}
