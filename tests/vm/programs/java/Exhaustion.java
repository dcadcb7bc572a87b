import java.util.ArrayList;
import java.util.List;

/** Runs out of stack and of heap, and goes on. It leaves through System.exit. */
public class Exhaustion extends Show {
    static int finallyBlocks;

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static synchronized void recurseLocked() {
        try {
            recurseLocked();
        } finally {
            finallyBlocks++;
        }
    }

    static void overflow() {
        refused(() -> recurse(0));
        refused(Exhaustion::recurseLocked);
        show(finallyBlocks > 500, Thread.holdsLock(Exhaustion.class));
    }

    public static void main(String[] args) throws InterruptedException {
        overflow();
        Thread other = new Thread(Exhaustion::overflow);
        other.start();
        other.join();
        refused(() -> show(new long[Integer.MAX_VALUE - 8].length));
        for (int round = 0; round < 2; round++)
            refused(() -> {
                List<int[]> hoard = new ArrayList<>();
                while (true)
                    hoard.add(new int[1 << 20]);
            });
        show(new int[1 << 20].length);
        try {
            System.exit(42);
        } finally {
            show("never");
        }
    }
}
