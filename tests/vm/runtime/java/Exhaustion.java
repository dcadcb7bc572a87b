/** Runs out of heap and of stack, goes on afterwards, and has objects finalized. */
public class Exhaustion {
    static int finalized;
    static Watched revived;

    static class Node {
        final long[] payload = new long[500];
        final Node next;

        Node(Node next) { this.next = next; }
    }

    static class Watched {
        final String name;

        Watched(int number) { name = "watched " + number; }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            synchronized (Exhaustion.class) {
                finalized++;
                if (name.equals("watched 7"))
                    revived = this;
            }
            throw new IllegalStateException("ignored");
        }
    }

    static void fill() {
        Node head = null;
        while (true)
            head = new Node(head);
    }

    static int recurse(Object kept) { return recurse(kept) + kept.hashCode(); }

    static void drop(int count) {
        for (int i = 0; i < count; i++)
            new Watched(i);
    }

    static synchronized int finalizedSoFar() { return finalized; }

    @SuppressWarnings("removal")
    static void finalizeAll(int count) {
        do {
            System.gc();
            System.runFinalization();
        } while (finalizedSoFar() < count);
    }

    static void attempt(Runnable work) {
        try {
            work.run();
        } catch (VirtualMachineError e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            attempt(Exhaustion::fill);
            attempt(() -> recurse(args));
        }
        attempt(() -> System.out.println(new long[1 << 28].length));
        attempt(() -> System.out.println(new byte[Integer.MAX_VALUE].length));

        drop(50);
        finalizeAll(50);
        System.out.println(finalizedSoFar() + " finalized, and " + revived.name + " came back");
        revived = null;
        finalizeAll(50);
        System.out.println(finalizedSoFar() + " finalized");

        // Together these are larger than the heap, so the table must let go of them.
        String padding = "x".repeat(20_000);
        for (int i = 0; i < 1000; i++)
            (padding + i).intern();
        System.out.println(("watched " + args.length).intern() == "watched 0");
    }
}
