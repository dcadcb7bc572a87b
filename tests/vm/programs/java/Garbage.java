import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Keeps a changing graph alive across collections, and has finalizers run. */
public class Garbage extends Show {
    static final Semaphore FINALIZED = new Semaphore(0);
    static volatile Mortal revived;

    static class Node {
        final int id;
        final long[] payload;
        Node left;
        Node right;

        Node(int id) {
            this.id = id;
            payload = new long[id % 50];
            Arrays.fill(payload, id);
        }

        long sum() {
            long sum = id;
            for (long value : payload)
                sum += value;
            return sum;
        }
    }

    static class Mortal {
        final String name = "mortal";

        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            revived = this;
            FINALIZED.release();
            throw new IllegalStateException("ignored");
        }
    }

    static void makeMortals(int count) {
        for (int i = 0; i < count; i++)
            new Mortal();
    }

    public static void main(String[] args) throws InterruptedException {
        Random random = new Random(1);
        Node[] live = new Node[200];
        Arrays.setAll(live, Node::new);
        Object marker = new Object();
        int hash = marker.hashCode();
        String interned = new StringBuilder("in").append("terned").toString().intern();
        long sum = 0;
        synchronized (marker) {
            for (int i = 0; i < scaled(400_000); i++) {
                Node node = new Node(i);
                int slot = random.nextInt(live.length);
                live[slot].left = null;
                live[slot].right = null;
                node.left = live[random.nextInt(live.length)];
                node.right = node;
                live[slot] = node;
                sum += node.left.sum();
            }
        }
        System.gc();
        for (Node node : live)
            sum += node.sum() + (node.left == null ? 0 : node.left.sum());
        show(sum, hash == marker.hashCode(), interned == "interned");
        makeMortals(10);
        while (!FINALIZED.tryAcquire(10, 10, TimeUnit.MILLISECONDS))
            System.gc();
        System.gc();
        show(revived.name, FINALIZED.availablePermits());
    }
}
