import java.io.Serializable;

/** Null, bounds, store and type checks: each throws when it must, and only then. */
public final class Checks {
    interface Marker { }
    static class Depth1 { }
    static class Depth2 extends Depth1 { }
    static class Depth3 extends Depth2 implements Marker { }
    static class Depth4 extends Depth3 { }
    static class Depth5 extends Depth4 { }
    static class Depth6 extends Depth5 { }
    static class Depth7 extends Depth6 { }
    static class Depth8 extends Depth7 { }
    static class Depth9 extends Depth8 { }
    static final class Depth10 extends Depth9 { }

    private static final Object[] SAMPLES = {
        null, new Object(), "text", new Depth1(), new Depth7(), new Depth8(), new Depth9(),
        new Depth10(), new int[0], new int[0][], new long[0], new String[0], new Marker[0],
        new Depth9[0], new Object[0][],
    };

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("passed");
        } catch (IndexOutOfBoundsException | NegativeArraySizeException | ArrayStoreException e) {
            System.out.println(e);
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    static int classify(Object o) {
        boolean[] answers = {
            o instanceof Object, o instanceof String, o instanceof Marker, o instanceof Depth1,
            o instanceof Depth7, o instanceof Depth8, o instanceof Depth9, o instanceof Depth10,
            o instanceof int[], o instanceof int[][], o instanceof Object[], o instanceof String[],
            o instanceof Marker[], o instanceof Cloneable, o instanceof Serializable,
            o instanceof Cloneable[],
        };
        int bits = 0;
        for (boolean answer : answers) {
            bits = bits * 2 + (answer ? 1 : 0);
        }
        return bits;
    }

    static void types() {
        Object[][] arrays = {
            new Object[1], new Marker[1], new Depth1[1], new Depth9[1], new Object[1][],
            new Cloneable[1], new int[1][],
        };
        for (Object sample : SAMPLES) {
            int first = classify(sample);
            for (int i = 0; i < 40; i++) {
                first |= classify(sample);
            }
            System.out.println(first);
            attempt(() -> classify((Marker) sample));
            attempt(() -> classify((Depth9) sample));
            attempt(() -> classify((Object[]) sample));
            for (Object[] array : arrays) {
                attempt(() -> array[0] = sample);
            }
        }
    }

    static void walk(int[] a, int from, int step) {
        for (int i = from; i < a.length; i += step) {
            a[i]++;
        }
    }

    static void shrink(int[] a) {
        int[] current = a;
        for (int i = 0, n = current.length; i < n; i++) {
            current[i] = i;
            current = new int[2];
        }
    }

    /** The handler is reached from the very check that a later access must not rely on. */
    static void retry(int[] a, int i) {
        try {
            a[i] = 1;
        } catch (RuntimeException e) {
            System.out.println("again");
        }
        a[i] = 2;
    }

    static void bounds() {
        int[] four = new int[4];
        for (int from : new int[] {0, 1, -1, 4, Integer.MIN_VALUE}) {
            attempt(() -> walk(four, from, 1));
            attempt(() -> walk(four, from, Integer.MAX_VALUE));
            attempt(() -> retry(four, from));
            attempt(() -> classify(new long[from]));
            attempt(() -> classify(new int[0][from]));
        }
        attempt(() -> shrink(four));
        attempt(() -> retry(null, 0));
        attempt(() -> four[-1] = four[3]);
        attempt(() -> four[3] = four[Integer.MAX_VALUE]);
    }

    public static void main(String[] args) {
        types();
        bounds();
    }
}
