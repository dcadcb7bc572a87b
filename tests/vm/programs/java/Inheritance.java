import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;

/** Virtual, interface and default methods, bridges, nested classes, enums and records. */
public class Inheritance extends Show {
    private int secret = 7;

    interface Named {
        default String name() { return "named " + tag(); }

        private String tag() { return "tag"; }

        static String describe(Named named) { return "<" + named.name() + ">"; }
    }

    interface Loud extends Named {
        default String name() { return Named.super.name().toUpperCase(); }
    }

    interface Quiet extends Named {}

    abstract static class Animal implements Quiet, Comparable<Animal> {
        String kind = "animal";

        Animal() { show("constructing", sound()); }

        abstract String sound();

        Animal mate() { return this; }

        public int compareTo(Animal other) { return sound().compareTo(other.sound()); }
    }

    static class Dog extends Animal implements Loud, Cloneable {
        String kind = "dog";
        String bark = "woof";

        String sound() { return bark; }

        Dog mate() { return clone(); }

        public Dog clone() {
            try {
                return (Dog) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class Cat extends Animal {
        String sound() { return "meow"; }
    }

    class Inner {
        private int peek() { return secret++; }
    }

    enum Operation implements IntBinaryOperator {
        PLUS {
            public int applyAsInt(int a, int b) { return a + b; }
        },
        TIMES {
            public int applyAsInt(int a, int b) { return a * b; }
        }
    }

    record Point(int x, double y, String label, long id, char mark, boolean on, float f, byte b) {}

    record Range<T extends Comparable<T>>(T low, T high) {
        Range {
            if (low.compareTo(high) > 0)
                throw new IllegalArgumentException(low + " > " + high);
        }
    }

    public static void main(String[] args) {
        Animal dog = new Dog();
        Animal cat = new Cat();
        Object any = cat;
        show(dog.name(), Named.describe(cat), dog.kind, ((Dog) dog).kind, dog.mate() != dog,
                dog.mate().sound(), Collections.max(List.of(dog, cat)).sound(), any instanceof Loud,
                any instanceof Named);
        refused(() -> show((Dog) any));
        refused(() -> show((Loud) any));
        Inheritance outer = new Inheritance();
        show(outer.new Inner().peek(), outer.secret);
        for (Operation operation : Operation.values())
            show(operation, operation.ordinal(), operation.applyAsInt(3, 4),
                    operation.getDeclaringClass(), operation.compareTo(Operation.valueOf("TIMES")));
        attempt(() -> Operation.valueOf("MINUS"));
        Point point = new Point(1, -0.0, null, 1L << 40, 'c', true, 1.5f, (byte) -1);
        show(point, point.hashCode(),
                point.equals(new Point(1, -0.0, null, 1L << 40, 'c', true, 1.5f, (byte) -1)),
                point.equals(new Point(1, 0.0, null, 1L << 40, 'c', true, 1.5f, (byte) -1)),
                new Range<>("a", "b"));
        attempt(() -> new Range<>(2, 1));

        class Local {}
        for (Class<?> type : List.of(Dog.class, Named.class, int.class, int[][].class,
                     Point[].class, Local.class, new Object() {}.getClass(), Operation.class,
                     Map.Entry.class, Point.class))
            show(type, type.getSimpleName(), type.getCanonicalName(), type.getTypeName(),
                    type.getPackageName(), type.getSuperclass(), type.isEnum(), type.isRecord(),
                    type.isLocalClass(), type.isAnonymousClass(),
                    Modifier.toString(type.getModifiers()));
    }
}
