import java.util.List;

/** Switches, loops, arrays and the interplay of finally with every way out. */
public class ControlFlow extends Show {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    public static void main(String[] args) {
        for (int key : new int[] {Integer.MIN_VALUE, -1, 0, 1, 2, 3, 4, 5, 1000, Integer.MAX_VALUE})
            show(key, dense(key), sparse(key));
        for (String key : List.of("Aa", "BB", "", "other"))
            show(byName(key));
        for (Suit suit : Suit.values())
            show(bySuit(suit));
        for (int way = 0; way < 5; way++) {
            int chosen = way;
            attempt(() -> leave(chosen));
        }
        labelled();
        arrays();
    }

    static int dense(int key) {
        int sum = 0;
        switch (key) {
            case -1:
                return -10;
            case 0:
            case 1:
                sum = 5;
                break;
            case 2:
                sum = 7;
                break;
            case 4:
                return 40;
            default:
                sum = 99;
        }
        return sum;
    }

    static String sparse(int key) {
        switch (key) {
            case Integer.MIN_VALUE:
                return "min";
            case 3:
                return "three";
            case 1000:
                return "thousand";
            case Integer.MAX_VALUE:
                return "max";
            default:
                return "none";
        }
    }

    static int byName(String key) {
        switch (key) {
            case "Aa":
                return 1;
            case "BB":
                return 2;
            case "":
                return 3;
            default:
                return 4;
        }
    }

    static String bySuit(Suit suit) {
        switch (suit) {
            case HEARTS:
            case DIAMONDS:
                return "red";
            default:
                return "black";
        }
    }

    @SuppressWarnings("finally")
    static String leave(int way) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < 2; i++) {
            try {
                try {
                    if (way == 0)
                        continue;
                    if (way == 1)
                        break;
                    if (way == 2)
                        return path.append("return").toString();
                    throw new IllegalStateException("way " + way);
                } finally {
                    path.append("inner ");
                    if (way == 3)
                        return "replaced";
                }
            } finally {
                show(path.append("outer "));
            }
        }
        return path.toString();
    }

    static void labelled() {
        int found = 0;
    search:
        for (int a = 1;; a++) {
            int b = a;
            do {
                if (b % 5 == 0)
                    continue search;
                if (a * b == 42)
                    break search;
                found++;
            } while (++b < 20);
        }
        show(found);
    }

    static void arrays() {
        int[][][] cube = new int[2][3][];
        long[][] empty = new long[0][5];
        Object[] strings = new String[1];
        boolean[] flags = new boolean[2];
        int[] missing = cube[0][0];
        cube[1][2] = new int[] {1, 2};
        flags[1] ^= true;
        show(cube, empty, flags, new float[1], new char[] {'x'}, cube.clone()[1] == cube[1],
                cube.getClass().getName(), cube instanceof Object[][],
                (Object) cube[1][2] instanceof long[], strings instanceof Comparable[]);
        attempt(() -> flags[2]);
        attempt(() -> cube[-1]);
        attempt(() -> strings[0] = 1);
        attempt(() -> new int[flags.length - 3]);
        attempt(() -> new int[1][flags.length - 4]);
        refused(() -> missing[0]++);
        refused(() -> show(missing.length));
        refused(() -> show(((Integer[]) strings).length));
        int[] numbers = {0, 1, 2, 3, 4};
        System.arraycopy(numbers, 0, numbers, 1, 4);
        show((Object) numbers);
        refused(() -> System.arraycopy(numbers, 3, numbers, 0, 3));
        refused(() -> System.arraycopy(numbers, 0, flags, 0, 1));
        refused(() -> System.arraycopy(new Object[] {1}, 0, strings, 0, 1));
        attempt(() -> {
            int sum = 0;
            for (int i = 0; i <= numbers.length; i++)
                sum += numbers[i]++;
            return sum;
        });
        show((Object) numbers);
    }
}
