package java.util;

/** The order of Comparable, which a null comparator stands for. */
final class NaturalOrder implements Comparator<Object> {
    private static final NaturalOrder INSTANCE = new NaturalOrder();

    @SuppressWarnings("unchecked")
    static <T> Comparator<T> ifNull(Comparator<? super T> order) {
        return (Comparator<T>) (order != null ? order : INSTANCE);
    }

    @SuppressWarnings("unchecked")
    static <T> int compare(Comparator<? super T> order, Object a, Object b) {
        return order != null ? order.compare((T) a, (T) b) : ((Comparable<Object>) a).compareTo(b);
    }

    @SuppressWarnings("unchecked")
    public int compare(Object a, Object b) {
        return ((Comparable<Object>) a).compareTo(b);
    }
}
