/** Short-lived trees beside one that lives on. It measures allocation and the collector. */
public final class BinaryTrees {
    private static final int MAX_DEPTH = 14;

    private final BinaryTrees left;
    private final BinaryTrees right;

    private BinaryTrees(int depth) {
        left = depth == 0 ? null : new BinaryTrees(depth - 1);
        right = depth == 0 ? null : new BinaryTrees(depth - 1);
    }

    private int count() {
        return left == null ? 1 : 1 + left.count() + right.count();
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        BinaryTrees survivor = new BinaryTrees(MAX_DEPTH);
        for (int depth = 5; depth <= MAX_DEPTH; depth += 3) {
            long nodes = 0;
            for (int i = size << (MAX_DEPTH - depth); i > 0; i--) {
                nodes += new BinaryTrees(depth).count();
            }
            System.out.println("depth " + depth + ": " + nodes + " nodes");
        }
        System.out.println("survivor: " + survivor.count() + " nodes");
    }
}
