/** Arguments, dispatch, inlining and safepoints, before and after a method is compiled again. */
public final class Calls {
    private static final int HOT = 700;
    private static volatile boolean stop;
    private static int counter;

    interface Named {
        default int name() {
            return 1;
        }
    }

    interface Sized {
        int size();
    }

    static class Base implements Named, Sized {
        public int size() {
            return 10;
        }

        int twice(int x) {
            return 2 * x + size();
        }
    }

    static class Derived extends Base {
        @Override
        public int name() {
            return super.name() + 1;
        }

        @Override
        int twice(int x) {
            return super.twice(x) + new int[x & 3].length;
        }
    }

    static int describe(Base base, int x) {
        Named named = base;
        Sized sized = base;
        return base.twice(x) * 1000 + named.name() * 100 + sized.size() + base.name();
    }

    /** Passes its arguments on in another order, so that registers must change places. */
    static String rotate(int depth, String a, long b, String c, int d, String e, long f, String g,
            double p, float q, double r, double s, double t, double u, double v, double w,
            float x, double y) {
        if (depth == 0) {
            return a + b + c + d + e + f + g + (p + 2 * q + 3 * r + 4 * s + 5 * t + 6 * u + 7 * v
                + 8 * w + 9 * x + 10 * y);
        }
        return rotate(depth - 1, c, f, e, d + 1, g, b, new String(a), r, x, s, p, u, t, y, v, q, w);
    }

    static int fibonacci(int n) {
        return n < 2 || stop ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static synchronized void count() {
        counter++;
    }

    static void spin() {
        int[] kept = {42};
        long turns = 0;
        while (!stop) {
            turns += kept[0] - 42;
        }
        System.out.println("kept " + kept[0] + " " + turns);
    }

    /** A collection must stop a thread in a loop without calls, and one in calls without a loop. */
    static void safepoints() throws InterruptedException {
        Thread[] threads = {new Thread(Calls::spin), new Thread(() -> fibonacci(90))};
        for (Thread thread : threads) {
            thread.start();
        }
        for (int i = 0; i < 5; i++) {
            Thread.sleep(2);
            System.gc();
        }
        stop = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void race() throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int turn = 0; turn < 60_000; turn++) {
                    count();
                    describe(Holder.BASE, turn);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(counter);
    }

    static final class Holder {
        static final Base BASE = new Base();
    }

    public static void main(String[] args) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < HOT; i++) {
            sum += describe(new Base(), i);
        }
        System.out.println(sum + " " + describe(new Derived(), 3));
        for (int depth = 0; depth < 6; depth++) {
            System.out.println(
                rotate(depth, "a", 1L << 40, "c", -4, "e", -6, "g", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        }
        safepoints();
        race();
    }
}
