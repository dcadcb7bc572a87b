import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** Users' own class loaders: one name in two of them, and each way in which they can fail. */
public class Loaders {
    public static class Shared {}

    public static class Giver {
        public static Shared give() { return new Shared(); }
    }

    public static class Counter implements Supplier<String> {
        static int count;

        public String get() { return "count " + ++count; }
    }

    public static class Taker implements Supplier<String> {
        public String get() { return new Shared().equals(Giver.give()) + ""; }
    }

    public static class Peeker implements Supplier<String> {
        public String get() { return secret(); }
    }

    /** Defines the classes that it is given by itself, and leaves the others to its parent. */
    static class Own extends ClassLoader {
        private final String names;

        Own(String names) { this.names = names; }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("Loaders$") || !names.contains(name.substring(8)))
                return super.loadClass(name);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, bytesOf(name));
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    interface Attempt {
        Object run() throws Exception;
    }

    static String secret() { return "secret"; }

    static byte[] bytesOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    static Object ask(ClassLoader loader, String name) throws Exception {
        Class<?> type = Class.forName(name, true, loader);
        return ((Supplier<?>) type.getConstructor().newInstance()).get();
    }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        String counter = "Loaders$Counter";
        Own first = new Own("Counter");
        Own second = new Own("Counter");
        show(() -> ask(first, counter) + ", " + ask(first, counter) + ", " + ask(second, counter));
        show(() -> first.loadClass(counter) == second.loadClass(counter));
        show(() -> (Counter) first.loadClass(counter).getConstructor().newInstance());
        show(() -> Class.forName("[[L" + counter + ";", false, first).getClassLoader() == first);
        show(() -> first.define(counter, bytesOf(counter)));
        show(() -> new Own("").define(null, bytesOf(counter)).getName());
        show(() -> new Own("").define("Other", bytesOf(counter)));
        show(() -> new Own("").define(null, new byte[0]));
        show(() -> ask(new Own("Taker"), "Loaders$Taker"));
        show(() -> ask(new Own("Taker Shared"), "Loaders$Taker"));
        show(() -> ask(new Own("Peeker"), "Loaders$Peeker"));
        for (String name : new String[] {"", "int", "[V", "[L;", "a/b", "Absent", "[LAbsent;"})
            show(() -> Class.forName(name));
        show(() -> Class.forName("Wanted", false, new ClassLoader() {
            @Override
            public Class<?> loadClass(String name) {
                return String.class;
            }
        }));
    }
}
