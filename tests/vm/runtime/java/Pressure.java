/** Goes on in a heap that is full: of objects that wait for finalizers, then of live ones. */
public class Pressure {
    static Object[] chain;
    static volatile int failures;

    static class Heavy {
        final byte[] payload = new byte[20_000];

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            try {
                payload[0] = payload.clone()[1];
            } catch (OutOfMemoryError e) {
                failures++;
            }
        }
    }

    static void fill() {
        while (true)
            chain = new Object[] {chain};
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++)
            new Heavy();
        System.gc();
        Runtime.getRuntime().runFinalization();
        try {
            fill();
        } catch (OutOfMemoryError e) {
            System.out.println(failures + " failures, caught in " + e.getStackTrace()[0]);
        }
        chain = null;
        fill();
    }
}
