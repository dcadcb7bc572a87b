/** Gives every subsystem some work, then ends in the way that its second argument names. */
public class Work {
    static volatile Object sink;

    static void churn(int rounds) {
        for (int i = 0; i < rounds; i++) {
            sink = new Object();
            sink = new Object();
            sink = new int[4];
        }
    }

    static void conflict() throws InterruptedException {
        Thread other = new Thread(Work::enter, "contender");
        synchronized (Work.class) {
            other.start();
            while (other.getState() != Thread.State.BLOCKED)
                Thread.yield();
        }
        other.join();
    }

    static synchronized void enter() { sink = null; }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread helper = new Thread(() -> churn(rounds));
        // Under its lock the helper cannot end first, so join takes the same path in every run.
        synchronized (helper) {
            helper.start();
            helper.join();
        }
        churn(rounds);
        System.gc();
        System.out.println("worked");
        switch (args[1]) {
            case "exit" -> System.exit(3);
            case "throw" -> throw new IllegalStateException("thrown");
            case "conflict" -> conflict();
            case "sleep" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                System.out.println("asleep");
                Thread.sleep(Long.MAX_VALUE);
            }
            default -> sink = null;
        }
    }
}
