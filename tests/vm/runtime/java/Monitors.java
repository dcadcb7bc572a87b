/** Locks in each of their states, across collections, with waiting and interrupts. */
public class Monitors {
    static final Object LOCK = new Object();
    static int counter;
    static int turn;
    static volatile boolean stop;

    interface Body {
        void run() throws Exception;
    }

    static class Slow {
        static int runs;

        static {
            for (int i = 0; i < 20; i++)
                Thread.yield();
            runs++;
        }
    }

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
        thread.start();
        return thread;
    }

    static void inParallel(int count, Body body) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++)
            threads[i] = start(body);
        for (Thread thread : threads)
            thread.join();
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state)
            Thread.yield();
    }

    static void contend(int rounds) throws InterruptedException {
        inParallel(4, () -> {
            for (int i = 0; i < rounds; i++) {
                int[] garbage = new int[100];
                synchronized (LOCK) {
                    counter += garbage.length / 100;
                }
            }
        });
        System.out.println("counted " + counter);
    }

    static int nest(Object lock, int depth) {
        synchronized (lock) {
            if (depth > 0)
                return 1 + nest(lock, depth - 1);
            System.gc();
            return 0;
        }
    }

    static void keepHash() {
        Object early = new Object();
        int before = early.hashCode();
        nest(early, 2);
        Object late = new Object();
        int inside;
        synchronized (late) {
            inside = late.hashCode();
        }
        System.gc();
        System.out.println("hashes " + (early.hashCode() == before) + (late.hashCode() == inside));
        Object deep = new Object();
        System.out.println("nested " + nest(deep, 1500) + " " + Thread.holdsLock(deep));
    }

    static void play(int side) throws InterruptedException {
        for (int i = 0; i < 200; i++) {
            synchronized (LOCK) {
                synchronized (LOCK) {
                    while (turn % 2 != side)
                        LOCK.wait();
                    turn++;
                    LOCK.notifyAll();
                }
            }
        }
    }

    static void interrupt(Body body, Thread.State state) throws InterruptedException {
        Thread thread = start(body);
        awaitState(thread, state);
        System.gc();
        thread.interrupt();
        thread.join();
    }

    static void block() throws InterruptedException {
        Object lock = new Object();
        Thread thread;
        synchronized (lock) {
            thread = start(() -> {
                synchronized (lock) {
                    System.out.println("got the lock");
                }
            });
            awaitState(thread, Thread.State.BLOCKED);
            System.gc();
            System.out.println("still holding it");
        }
        thread.join();
    }

    static void collectBesideALoop() throws InterruptedException {
        Thread spinner = start(() -> {
            while (!stop)
                counter++;
        });
        for (int i = 0; i < 5; i++)
            System.gc();
        stop = true;
        spinner.join();
    }

    public static void main(String[] args) throws Exception {
        contend(Integer.parseInt(args[0]));
        keepHash();
        Thread other = start(() -> play(1));
        play(0);
        other.join();
        System.out.println("turns " + turn);
        interrupt(() -> Thread.sleep(Long.MAX_VALUE), Thread.State.TIMED_WAITING);
        interrupt(() -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        }, Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.wait(1);
        }
        start(LOCK::notify).join();
        block();
        collectBesideALoop();
        inParallel(6, () -> {
            if (Slow.runs != 1)
                System.out.println("saw a class half initialised");
        });

        Thread daemon = new Thread(() -> {
            while (true)
                counter++;
        });
        daemon.setDaemon(true);
        daemon.start();
        Thread main = Thread.currentThread();
        start(() -> {
            main.join();
            System.out.println("outlived main");
        });
    }
}
