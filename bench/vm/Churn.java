/** Little but allocation, of objects and arrays that die young. */
public final class Churn {
    private final int[] payload;

    private Churn(int length) {
        payload = new int[length];
    }

    public static void main(String[] args) {
        Churn[] recent = new Churn[256];
        long words = 0;
        for (int i = 100_000 * Integer.parseInt(args[0]); i > 0; i--) {
            Churn evicted = recent[i & 255];
            words += evicted == null ? 0 : evicted.payload.length;
            recent[i & 255] = new Churn(i & 7);
        }
        System.out.println(words);
    }
}
