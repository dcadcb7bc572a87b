package java.util.concurrent;

import java.util.Random;

/** A generator for each thread. */
public class ThreadLocalRandom extends Random {
    private static final ThreadLocal<ThreadLocalRandom> CURRENT =
            ThreadLocal.withInitial(ThreadLocalRandom::new);

    private ThreadLocalRandom() {}

    public static ThreadLocalRandom current() { return CURRENT.get(); }
}
