import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** A user's class loaders, and reflection on what they define. */
public class Loaders extends Show {
    public static class Plugin implements Supplier<String> {
        public static int instances;
        private long stamp = 5;

        public Plugin() { instances++; }

        public Plugin(long stamp) { this.stamp = stamp; }

        public static double mix(int a, double b, String c, char d, boolean e) {
            return a + b + c.length() + d + (e ? 1 : 0);
        }

        public String get() {
            return getClass().getClassLoader().getName() + " " + instances + " " + stamp + " "
                    + new Helper().getClass().getClassLoader().getName();
        }
    }

    public static class Helper {}

    /** Defines the nested classes above itself, and leaves the rest to its parent. */
    static class Isolating extends ClassLoader {
        Isolating(String name) { super(name, Loaders.class.getClassLoader()); }

        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Loaders$"))
                return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : define(name, bytesOf(name));
        }

        Class<?> define(String name, byte[] bytes) {
            show(getName(), "defines", name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static byte[] bytesOf(String name) throws ClassNotFoundException {
        try (InputStream in = Loaders.class.getResourceAsStream(name + ".class")) {
            if (in == null)
                throw new ClassNotFoundException(name);
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Isolating one = new Isolating("one");
        Class<?> first = one.loadClass("Loaders$Plugin");
        Class<?> second = Class.forName("Loaders$Plugin", true, new Isolating("two"));
        show(first == second, first == one.loadClass("Loaders$Plugin"),
                first.getName().equals(second.getName()),
                one.loadClass("java.lang.String") == String.class, String.class.getClassLoader(),
                Loaders.class.getClassLoader() == ClassLoader.getSystemClassLoader());
        for (Class<?> type : List.of(first, first, second, Plugin.class))
            show(((Supplier<?>) type.getDeclaredConstructor().newInstance()).get());
        refused(() -> show((Plugin) first.getConstructor().newInstance()));
        byte[] bytes = bytesOf("Loaders$Plugin");
        refused(() -> one.define("Loaders$Plugin", bytes));
        refused(() -> one.define("Other", bytes));
        refused(() -> one.define("java.lang.Evil", bytes));
        refused(() -> new Isolating("cut").define(null, Arrays.copyOf(bytes, 40)));
        attempt(() -> one.loadClass("Loaders$Absent"));
        reflect(first);
    }

    static void reflect(Class<?> type) throws Exception {
        Object plugin = type.getConstructor(long.class).newInstance(9);
        Method mix = type.getMethod(
                "mix", int.class, double.class, String.class, char.class, boolean.class);
        Field stamp = type.getDeclaredField("stamp");
        stamp.setAccessible(true);
        stamp.setLong(plugin, stamp.getLong(plugin) - 20);
        show(mix, stamp, mix.invoke(null, (byte) 1, 2.5f, "abc", 'a', true),
                type.getMethod("get").invoke(plugin),
                Supplier.class.getMethod("get").invoke(plugin),
                type.getField("instances").get(null),
                Arrays.stream(type.getDeclaredMethods()).map(Method::getName).sorted().toList());
        attempt(() -> type.getMethod("absent", int.class));
        refused(() -> mix.invoke(null, 1));
        refused(() -> mix.invoke(null, 1L, 2.0, "", 'a', true));
        refused(() -> mix.invoke(null, 1, 2.0, null, 'a', true));
        Object grid = Array.newInstance(int.class, 2, 3);
        Array.set(Array.get(grid, 1), 2, 'a');
        show(grid, Array.getLength(grid));
    }
}
