/** Nothing but allocation, of the smallest object that holds anything. */
public final class Bare {
    static Bare last;

    private int value;

    public static void main(String[] args) {
        for (int i = 500_000 * Integer.parseInt(args[0]); i > 0; i--) {
            Bare made = new Bare();
            made.value = i;
            last = made;
        }
        System.out.println(last.value);
    }
}
