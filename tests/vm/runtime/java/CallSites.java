import java.io.Serializable;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Each kind of invokedynamic site that javac writes, and each conversion in them. */
public class CallSites {
    interface Marker {}

    interface General<T> {
        Object apply(T value);
    }

    interface Special {
        String apply(String value);
    }

    interface Bridged extends General<String>, Special {}

    interface Widening {
        double apply(byte small, Integer boxed, long wide);
    }

    interface Greeter {
        private String secret() { return "private"; }

        default Supplier<String> greet() { return this::secret; }
    }

    record Empty() {}

    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    private final String name;

    private CallSites(String name) { this.name = name; }

    static long add(long a, long b, float c) { return a + b + (long) c; }

    static Supplier<String> constant() { return () -> "constant"; }

    Supplier<String> capture(long a, double b, char c) { return () -> name + a + b + c; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() {
        Function<String, CallSites> make = CallSites::new;
        System.out.println(make.apply("made").capture(1L << 40, 0.5, 'c').get());
        System.out.println(constant() == constant());
        Widening widening = CallSites::add;
        System.out.println(widening.apply((byte) -1, 20, 300));
        ToIntFunction<Supplier<Integer>> unbox = Supplier::get;
        Function<String, Object> box = String::length;
        System.out.println(unbox.applyAsInt(() -> 7) + " " + box.apply("four"));
        Runnable dropsALong = System::nanoTime;
        dropsALong.run();
        IntFunction<int[]> arrays = int[] ::new;
        System.out.println(arrays.apply(3).length + new Greeter() {}.greet().get());

        Bridged bridged = value -> value + "!";
        System.out.println(((General<String>) bridged).apply("a") + ((Special) bridged).apply("b"));
        Object marked = (Runnable & Marker & Serializable)() -> {};
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable));
        try {
            ((Function) box).apply(1);
        } catch (ClassCastException e) {
            System.out.println(e.getMessage());
        }
    }

    static void records() {
        All all = new All(true, (byte) -2, 'x', (short) 4, 5, -6, Float.NaN, -0.0, null);
        All same = new All(true, (byte) -2, 'x', (short) 4, 5, -6, Float.NaN, -0.0, null);
        All other = new All(true, (byte) -2, 'x', (short) 4, 5, -6, Float.NaN, 0.0, null);
        System.out.println(all + " " + all.hashCode() + " " + new Empty() + new Empty().hashCode());
        System.out.println(all.equals(same) + " " + all.equals(other) + " " + all.equals(null));
    }

    public static void main(String[] args) {
        lambdas();
        records();
        Object nothing = null;
        byte small = (byte) args.length;
        String marks = "\1" + small + "\2" + nothing + '\0' + 1.5f * small + "\u20ac";
        System.out.println(marks.length() + " " + marks.hashCode());
    }
}
