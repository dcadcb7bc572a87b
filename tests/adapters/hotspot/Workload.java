import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.tools.ToolProvider;

/** Does one kind of work, then prints the JVM's own accounts of it. */
public final class Workload {
    private static volatile Object sink;

    private Workload() {
    }

    public static void main(String[] args) throws Exception {
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        switch (args[0]) {
            case "javac" -> compile(rest);
            case "collect" -> collect();
            case "threads" -> runShortThreads();
            case "retire" -> outliveCompilers(rest);
            case "serve" -> serve();
            case "churn" -> churn();
            case "fill" -> fill();
            case "virtual" -> runVirtualThread();
            case "linger" -> linger(rest);
            default -> throw new IllegalArgumentException(args[0]);
        }
        printAccounts();
    }

    private static void compile(String[] args) {
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, args) != 0) {
            throw new IllegalStateException("javac failed");
        }
    }

    private static void collect() {
        List<int[]> live = new ArrayList<>();
        for (int i = 0; i < 2_000_000; i++) {
            live.add(new int[1]);
        }
        for (int i = 0; i < 4; i++) {
            System.gc();
        }
        sink = live;
    }

    /** Makes garbage faster than a concurrent collector can free a small heap of it. */
    private static void churn() {
        Object[] live = new Object[20_000];
        for (int i = 0; i < 500_000; i++) {
            live[i % live.length] = new byte[1000];
        }
        sink = live;
    }

    private static void fill() {
        for (List<byte[]> live = new ArrayList<>();;) {
            live.add(new byte[100_000]);
        }
    }

    /** It works, waits for the end of the input, and ends the JVM. */
    private static void runVirtualThread() throws Exception {
        Runnable work = () -> {
            for (int i = 0; i < 100_000; i++) {
                Thread.yield();
            }
            linger();
            System.exit(5);
        };
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work))
            .join();
    }

    /** Waits for the end of the input. With a status, it gives that when it is told to stop. */
    private static void linger(String... status) {
        for (String code : status) {
            Runtime.getRuntime().addShutdownHook(
                new Thread(() -> Runtime.getRuntime().halt(Integer.parseInt(code))));
        }
        System.out.println("ready");
        new Scanner(System.in).hasNext();
    }

    private static long ownCpuTime() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** Each ends before any report is taken, and is named to pass for a GC thread. */
    private static void runShortThreads() throws InterruptedException {
        AtomicLong spent = new AtomicLong();
        for (int i = 0; i < 40; i++) {
            Thread thread = new Thread(() -> {
                while (ownCpuTime() < 10_000_000) {
                    sink = null;
                }
                spent.addAndGet(ownCpuTime());
            }, "GC Thread#" + i);
            thread.start();
            thread.join();
        }
        System.out.println("threads_ns " + spent);
    }

    /** Prints the threads after a burst of compilation, and waits until a compiler thread ends. */
    private static void outliveCompilers(String[] args) throws Exception {
        compile(args);
        System.out.println(command("threadPrint").replace("CompilerThread", "EarlyCompiler"));
        int most = compilerThreads();
        while (most > 2 && compilerThreads() >= most) {
            Thread.sleep(500);
        }
    }

    private static int compilerThreads() throws JMException {
        return command("threadPrint").split("\"C. CompilerThread").length - 1;
    }

    /** Answers each line of input with a collection. */
    private static void serve() throws IOException {
        for (int next = 0; next >= 0; next = System.in.read()) {
            System.gc();
        }
    }

    private static String command(String name) throws JMException {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), name,
            new Object[] {new String[0]}, new String[] {String[].class.getName()});
    }

    private static void printAccounts() throws JMException, InterruptedException {
        // Compilers that still work would make these accounts older than the agent's.
        command("threadPrint");
        while (command("compilerQueue").contains("::")) {
            Thread.sleep(200);
        }
        System.out.println(command("threadPrint"));
        long collectionMs = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            collectionMs += bean.getCollectionTime();
        }
        StringBuilder accounts = new StringBuilder();
        accounts.append("collection_ms ").append(collectionMs);
        accounts.append("\ncompilation_ms ");
        accounts.append(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
        accounts.append("\nclasses ");
        accounts.append(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());
        accounts.append("\nmain_ns ").append(ownCpuTime());
        System.out.println(accounts);
    }
}
