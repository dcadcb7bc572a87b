import java.util.ArrayList;
import java.util.List;

/** Monitors, waiting, interruption, volatile fields and the end of the process. */
public class Threads extends Show {
    static final Object LOCK = new Object();
    static final ThreadLocal<Integer> LOCAL = ThreadLocal.withInitial(() -> 1);
    static final ThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    static volatile boolean stop;
    static int counter;
    static int turn;

    static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable e) {
                show(e);
            }
        });
        thread.start();
        return thread;
    }

    static void contend() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++)
            threads.add(start(() -> {
                for (int k = 0; k < scaled(20_000); k++) {
                    int[] garbage = {1, k};
                    synchronized (LOCK) { counter += garbage[0]; }
                }
            }));
        for (Thread thread : threads)
            thread.join();
        show(counter);
    }

    static void takeTurns(int parity) throws InterruptedException {
        synchronized (LOCK) {
            for (int i = 0; i < 3; i++) {
                while (turn % 2 != parity)
                    LOCK.wait();
                show(parity, turn++);
                LOCK.notifyAll();
            }
        }
    }

    static void interrupt(Action blocking, Thread.State state) throws InterruptedException {
        Thread thread = start(blocking);
        while (thread.getState() != state)
            Thread.sleep(1);
        thread.interrupt();
        thread.join();
        show(thread.getState(), thread.isAlive());
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        show(main, main.isDaemon(), new Thread().getName(), new Thread().getState());
        contend();
        Thread odd = start(() -> takeTurns(1));
        takeTurns(0);
        odd.join();
        refused(odd::start);
        interrupt(() -> Thread.sleep(1_000_000), Thread.State.TIMED_WAITING);
        interrupt(main::join, Thread.State.WAITING);
        main.interrupt();
        show(main.isInterrupted(), Thread.interrupted(), Thread.interrupted());
        Thread spinner = start(() -> {
            while (!stop)
                counter++;
        });
        System.gc();
        stop = true;
        spinner.join();
        LOCAL.set(5);
        INHERITED.set("passed on");
        start(() -> show(LOCAL.get(), INHERITED.get())).join();
        Thread failing = new Thread(() -> { throw new IllegalStateException("lost"); }, "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> show(thread.getName(), e));
        failing.start();
        failing.join();
        Thread daemon = new Thread(() -> {
            while (true)
                Thread.yield();
        });
        daemon.setDaemon(true);
        daemon.start();
        start(() -> {
            main.join();
            show("outlives main");
        });
    }
}
