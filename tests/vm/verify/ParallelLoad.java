/** Loads the classes C0 to C799 from four threads, and prints how many were found. */
public final class ParallelLoad extends Thread {
    private final int first;
    private int found;

    private ParallelLoad(int first) {
        this.first = first;
    }

    @Override
    public void run() {
        try {
            for (int number = first; number < 800; number += 4) {
                Class.forName("C" + number, false, null);
                found++;
            }
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ParallelLoad[] threads = new ParallelLoad[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new ParallelLoad(i);
            threads[i].start();
        }
        int total = 0;
        for (ParallelLoad thread : threads) {
            thread.join();
            total += thread.found;
        }
        System.out.println(total);
    }
}
