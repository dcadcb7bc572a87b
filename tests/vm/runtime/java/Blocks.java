import rtvm.Timing;

/** Times blocks whose code was compiled before the first of them, one on another thread. */
public class Blocks {
    static volatile Object sink;
    static volatile int rounds;

    /** A round makes an object of 8 bytes, and arrays of 16, 24, 24, 32 and 40. */
    static void make(int count) {
        for (int i = 0; i < count; i++) {
            sink = new Object();
            sink = new byte[0];
            sink = new byte[1];
            sink = new char[4];
            sink = new int[3];
            sink = new Object[3];
        }
    }

    static void serve() {
        while (true) {
            while (rounds == 0)
                Thread.yield();
            make(rounds);
            rounds = 0;
        }
    }

    static void delegate(int count) {
        rounds = count;
        while (rounds > 0)
            Thread.yield();
    }

    public static void main(String[] args) {
        Thread server = new Thread(Blocks::serve);
        server.setDaemon(true);
        server.start();
        Runnable few = () -> make(7);
        Runnable elsewhere = () -> delegate(9);
        Runnable many = () -> make(100_000);
        for (Runnable block : new Runnable[] {few, elsewhere, many})
            block.run();
        for (Runnable block : new Runnable[] {few, elsewhere, many})
            System.out.println(Timing.time(block));
    }
}
