/** When and in which order classes are initialised, and what a failed initialiser leaves. */
public class Initialization extends Show {
    static { log("main class"); }

    interface Plain {
        int VALUE = log("Plain");
    }

    interface WithDefault {
        int VALUE = log("WithDefault");

        default void method() {}
    }

    static class Base {
        static int inherited = log("Base");
        int field = log("Base field");

        Base() { log("Base constructor"); }
    }

    static class Derived extends Base implements Plain, WithDefault {
        static final int CONSTANT = 3;
        static int own = log("Derived");
        int second = log("Derived field");
    }

    static class Ping { static int value = Pong.value + 1; }

    static class Pong { static int value = Ping.value + 10; }

    static class Broken { static int value = Integer.parseInt("x"); }

    static class Named {
        static { log("Named"); }
    }

    static class Slow {
        static int value;

        static {
            for (int i = 0; i < 1000; i++) {
                Thread.yield();
                value++;
            }
        }
    }

    static int log(String event) {
        show(event);
        return 1;
    }

    public static void main(String[] args) throws Exception {
        show(Derived.CONSTANT, new Derived[1].length, Derived.class);
        show(Derived.inherited);
        new Derived();
        show(Plain.VALUE, Ping.value, Pong.value);
        try {
            show(Broken.value);
        } catch (ExceptionInInitializerError e) {
            show(e, e.getCause());
        }
        attempt(() -> Broken.value);
        show(Class.forName("Initialization$Named", false, Initialization.class.getClassLoader()));
        show(Class.forName("Initialization$Named"));
        attempt(() -> Class.forName("No.Such"));
        attempt(() -> Class.forName("[[Ljava.lang.String;"));
        int[] seen = new int[1];
        Thread other = new Thread(() -> seen[0] = Slow.value);
        other.start();
        show(Slow.value);
        other.join();
        show(seen[0]);
    }
}
