package java.util;

/** A stable sort of objects that takes linear time on sorted input. */
final class MergeSort {
    private static final int SHORT_RANGE = 12;
    private final Object[] array;
    private final Object[] spare;
    private final Comparator<Object> order;

    private MergeSort(Object[] array, int count, Comparator<Object> order) {
        this.array = array;
        this.spare = count > SHORT_RANGE ? new Object[count / 2 + 1] : null;
        this.order = order;
    }

    @SuppressWarnings("unchecked")
    static <T> void sort(T[] array, int from, int to, Comparator<T> order) {
        new MergeSort(array, to - from, (Comparator<Object>) order).sortRange(from, to);
    }

    private void sortRange(int from, int to) {
        if (to - from <= SHORT_RANGE) {
            insertionSort(from, to);
            return;
        }
        int middle = from + to >>> 1;
        sortRange(from, middle);
        sortRange(middle, to);
        if (order.compare(array[middle], array[middle - 1]) < 0)
            merge(from, middle, to);
    }
    // Both of these leave every element in the array if the comparator throws.
    private void insertionSort(int from, int to) {
        Object[] items = array;
        for (int i = from + 1; i < to; i++) {
            Object item = items[i];
            int place = i;
            while (place > from && order.compare(item, items[place - 1]) < 0)
                place--;
            for (int hole = i; hole > place; hole--)
                items[hole] = items[hole - 1];
            items[place] = item;
        }
    }

    private void merge(int from, int middle, int to) {
        Object[] items = array;
        Object[] lower = spare;
        int count = middle - from;
        int left = 0;
        int right = middle;
        int out = from;
        System.arraycopy(items, from, lower, 0, count);
        try {
            while (left < count && right < to) {
                Object next = order.compare(items[right], lower[left]) < 0 ? items[right++]
                                                                           : lower[left++];
                items[out++] = next;
            }
        } finally {
            System.arraycopy(lower, left, items, out, count - left);
        }
    }
}
