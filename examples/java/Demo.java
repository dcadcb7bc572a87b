import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A short tour that gives each part of the VM some work: the compiler, the loaders, the linker and
 * the collector.
 */
public final class Demo {
    private Demo() {}

    public static void main(String[] args) throws Exception {
        System.out.println("A little work for every part of the VM.\n");
        drawMandelbrot();
        countPrimes(20_000_000);
        growTrees(16);
        differentiate();
        rankWords();
    }

    private static void drawMandelbrot() throws InterruptedException {
        String[] rows = new String[21];
        Thread[] painters = new Thread[2];
        for (int i = 0; i < painters.length; i++) {
            int first = i;
            painters[i] = new Thread(() -> {
                for (int row = first; row < rows.length; row += painters.length)
                    rows[row] = mandelbrotRow(2.3 * row / (rows.length - 1) - 1.15);
            });
            painters[i].start();
        }
        for (Thread painter : painters)
            painter.join();
        System.out.println(String.join("\n", rows) + "\n");
    }

    private static String mandelbrotRow(double imaginary) {
        String shades = "   ..,:-=+*#%";
        int limit = 300_000;
        StringBuilder row = new StringBuilder();
        for (int column = 0; column < 72; column++) {
            double real = column / 25.0 - 2.15;
            double x = 0;
            double y = 0;
            int steps = 0;
            for (; steps < limit && x * x + y * y <= 4; steps++) {
                double nextX = x * x - y * y + real;
                y = 2 * x * y + imaginary;
                x = nextX;
            }
            row.append(steps == limit ? '@' : shades.charAt(Math.min(steps, shades.length() - 1)));
        }
        return row.toString().stripTrailing();
    }

    private static void countPrimes(int limit) {
        BitSet composite = new BitSet(limit);
        int count = 0;
        for (int prime = 2; prime < limit; prime = composite.nextClearBit(prime + 1)) {
            count++;
            for (long multiple = (long) prime * prime; multiple < limit; multiple += prime)
                composite.set((int) multiple);
        }
        System.out.printf("Primes    %,d below %,d%n", count, limit);
    }

    private static void growTrees(int depth) {
        Tree keeper = Tree.ofDepth(depth);
        long nodes = 0;
        for (int i = 0; i < 400; i++)
            nodes += Tree.ofDepth(depth - 1).size();
        System.out.printf("Garbage   %,d nodes made and dropped, while %,d stayed alive%n", nodes,
                keeper.size());
    }

    private static void differentiate() {
        Expression x = new Variable();
        Expression f = new Sum(new Product(x, new Product(x, x)), new Product(new Constant(2), x));
        System.out.println("Calculus  f(x) = " + f + ", f'(3) = " + f.derivative().at(3));
    }

    private static void rankWords() {
        String text = "the loader reads the class, the linker links the class, "
                + "the compiler compiles a method, and the collector frees a dead object";
        Map<String, Long> counts =
                Arrays.stream(text.split("\\W+"))
                        .collect(Collectors.groupingBy(
                                word -> word, TreeMap::new, Collectors.counting()));
        System.out.println("Words     "
                + counts.entrySet()
                          .stream()
                          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                          .limit(3)
                          .toList()
                + "\n");
    }

    private static final class Tree {
        private final Tree left;
        private final Tree right;

        Tree(Tree left, Tree right) {
            this.left = left;
            this.right = right;
        }

        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null)
                              : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    private interface Expression {
        double at(double x);

        Expression derivative();
    }

    private static final class Variable implements Expression {
        public double at(double x) { return x; }

        public Expression derivative() { return new Constant(1); }

        public String toString() { return "x"; }
    }

    private record Constant(int value) implements Expression {
        public double at(double x) { return value; }

        public Expression derivative() { return new Constant(0); }

        public String toString() { return Integer.toString(value); }
    }

    private record Sum(Expression a, Expression b) implements Expression {
        public double at(double x) { return a.at(x) + b.at(x); }

        public Expression derivative() { return new Sum(a.derivative(), b.derivative()); }

        public String toString() { return a + " + " + b; }
    }

    private record Product(Expression a, Expression b) implements Expression {
        public double at(double x) { return a.at(x) * b.at(x); }

        public Expression derivative() {
            return new Sum(new Product(a.derivative(), b), new Product(a, b.derivative()));
        }

        public String toString() { return a + "*" + b; }
    }
}
