import java.util.List;

/** A NullPointerException says what was attempted, and what was null. */
public final class NullMessages {
    private static final int CASES = 34;
    private static NullMessages shared;
    private static int position;

    private NullMessages next;
    private long[][] rows = new long[300][];
    private int count;

    static NullMessages none(String text, Object[] objects, List<String> list, double number) {
        return null;
    }

    static int zero() {
        return 0;
    }

    static int reassigned(long wide, int[] first, int[] second, boolean useFirst) {
        int[] kept = second;
        if (useFirst) {
            return first[0];
        }
        second = kept;
        return second.length;
    }

    void fail(int which, Object parameter) throws Exception {
        NullMessages local = null;
        NullMessages cycle = new NullMessages();
        cycle.next = cycle;
        switch (which) {
            case 0 -> local.count++;
            case 1 -> next.count = 1;
            case 2 -> shared.rows = null;
            case 3 -> parameter.equals(this);
            case 4 -> ((List<?>) parameter).get(0);
            case 5 -> ((String) parameter).regionMatches(1, "", 2, 3);
            case 6 -> rows[0][0] = 1L;
            case 7 -> count = (int) rows[100][0];
            case 8 -> count = rows[200].length;
            case 9 -> count = rows[which].length;
            case 10 -> count = rows[position].length;
            case 11 -> count = rows[which + 1].length;
            case 12 -> count = rows[zero()].length;
            case 13 -> none("", null, null, 0).count = 1;
            case 14 -> (which > 0 ? next : local).count = 1;
            case 15 -> ((byte[]) parameter)[0] = 1;
            case 16 -> count = ((char[]) parameter)[0];
            case 17 -> ((Object[]) parameter)[0] = this;
            case 18 -> throw (Exception) parameter;
            case 19 -> throw null;
            case 20 -> {
                synchronized (parameter) {
                    count++;
                }
            }
            case 21 -> count = (Integer) parameter;
            case 22 -> count = cycle.next.next.next.next.next.next.rows[1].length;
            case 23 -> count = new NullMessages().next.count;
            case 24 -> count = reassigned(0, null, null, true);
            case 25 -> count = reassigned(0, null, null, false);
            case 26 -> count = (new int[1][])[0][which > 0 ? 1 : 2];
            case 27 -> count = rows[(new int[1])[0]].length;
            case 28 -> ((int[]) parameter).clone();
            case 29 -> ((StringBuilder) parameter).append((StringBuffer) null);
            case 30 -> rows[1][(int) (which * 2L / 3.0 - 1f) << 1 ^ (short) -which] += count++;
            case 31 -> local.fail(which > 1L ? 1 : 2, new int[which][2].length + "" + 2.0 % which);
            case 32 -> {
                java.util.function.ToIntFunction<String> length = String::length;
                length.applyAsInt(null);
            }
            default -> throw new NullPointerException();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int which = 0; which < CASES; which++) {
            try {
                new NullMessages().fail(which, null);
            } catch (NullPointerException e) {
                System.out.println(which + " " + e.getMessage());
            }
        }
    }
}
