/** Classes are initialised, and found missing, at the instruction that needs them and no sooner. */
public final class Linking {
    static int note(String event) {
        System.out.println(event);
        return event.length();
    }

    /** The test deletes its class file. */
    static final class Absent {
        static int field;

        static void call() {
        }
    }

    static class Parent {
        static int inherited = note("Parent");
    }

    static final class Child extends Parent {
        static int own = note("Child");
    }

    static final class Made {
        static volatile long count = note("Made");

        Made(int argument) {
            count += argument;
        }
    }

    static final class Called {
        static {
            note("Called");
        }

        static int identity(int x) {
            return x;
        }
    }

    static final class Broken {
        static int value = 1 / (note("Broken") - 6);
    }

    /** Another thread must wait for the initialiser, though this one has run the same code. */
    static final class Slow {
        static int value = 1;
        static final Thread READER = new Thread(Linking::readSlow);

        static {
            readSlow();
            READER.start();
            try {
                Thread.sleep(30);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 2;
        }
    }

    static void readSlow() {
        note("read " + Slow.value);
    }

    static void step(int step, Object nothing) {
        for (int i = step; i == step; i++) {
            switch (step) {
                case 1 -> note("array " + new Child[1].length + (nothing instanceof Child));
                case 2 -> Child.inherited++;
                case 3 -> Child.own = note("value");
                case 4 -> new Made(note("argument"));
                case 5 -> Called.identity(note("argument"));
                case 6, 7 -> Broken.value++;
                case 8 -> note("null " + (nothing instanceof Absent) + ((Absent) nothing == null));
                case 9 -> Absent.field = note("value");
                case 10, 11 -> Absent.call();
                case 12 -> note("object " + ((Object) "" instanceof Absent));
                default -> { }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 1000; i++) {
            step(0, null);
        }
        for (int step = 1; step <= 12; step++) {
            note("step " + step);
            try {
                step(step, null);
            } catch (LinkageError e) {
                note(e.getClass().getName());
            }
        }
        Slow.READER.join();
    }
}
