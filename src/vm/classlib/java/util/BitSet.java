package java.util;

import java.io.Serializable;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** A growing set of bits. */
public class BitSet implements Cloneable, Serializable {
    private static final int WORD_SHIFT = 6;
    private long[] words;

    public BitSet() { this(Long.SIZE); }

    public BitSet(int bits) {
        if (bits < 0)
            throw new NegativeArraySizeException("nbits < 0: " + bits);
        words = new long[(bits - 1 >> WORD_SHIFT) + 1];
    }

    public static BitSet valueOf(long[] words) {
        BitSet set = new BitSet(0);
        set.words = words.clone();
        return set;
    }

    public static BitSet valueOf(byte[] bytes) {
        BitSet set = new BitSet(Byte.SIZE * bytes.length);
        for (int i = 0; i < bytes.length; i++)
            set.words[i / Long.BYTES] |= (bytes[i] & 0xffL) << Byte.SIZE * i;
        return set;
    }

    public byte[] toByteArray() {
        byte[] bytes = new byte[(length() + Byte.SIZE - 1) / Byte.SIZE];
        for (int i = 0; i < bytes.length; i++)
            bytes[i] = (byte) (words[i / Long.BYTES] >>> Byte.SIZE * i);
        return bytes;
    }

    public long[] toLongArray() { return Arrays.copyOf(words, wordsInUse()); }

    public boolean get(int bit) { return (word(wordIndex(bit)) >>> bit & 1) != 0; }

    public void set(int bit) {
        int index = reserve(wordIndex(bit));
        words[index] |= 1L << bit;
    }

    public void flip(int bit) {
        int index = reserve(wordIndex(bit));
        words[index] ^= 1L << bit;
    }

    public void clear(int bit) {
        int index = wordIndex(bit);
        if (index < words.length)
            words[index] &= ~(1L << bit);
    }

    public void set(int bit, boolean value) {
        if (value)
            set(bit);
        else
            clear(bit);
    }

    public void set(int from, int to) { change(from, to, (word, mask) -> word | mask); }

    public void flip(int from, int to) { change(from, to, (word, mask) -> word ^ mask); }

    public void clear(int from, int to) {
        change(from, Math.min(to, Math.max(from, size())), (word, mask) -> word & ~mask);
    }

    public void set(int from, int to, boolean value) {
        if (value)
            set(from, to);
        else
            clear(from, to);
    }

    public void clear() { Arrays.fill(words, 0); }

    public BitSet get(int from, int to) {
        checkRange(from, to);
        BitSet part = new BitSet();
        for (int bit = nextSetBit(from); bit >= 0 && bit < to; bit = nextSetBit(bit + 1))
            part.set(bit - from);
        return part;
    }

    public int nextSetBit(int from) { return next(from, 0); }

    public int nextClearBit(int from) {
        int bit = next(from, -1);
        return bit >= 0 ? bit : Math.max(from, size());
    }

    public int previousSetBit(int from) {
        int bit = Math.min(from, size() - 1);
        while (bit != -1 && !get(bit))
            bit--;
        return bit;
    }

    public int previousClearBit(int from) {
        int bit = from;
        while (bit != -1 && get(bit))
            bit--;
        return bit;
    }

    public int size() { return words.length * Long.SIZE; }

    public int length() {
        int used = wordsInUse();
        return used == 0 ? 0 : used * Long.SIZE - Long.numberOfLeadingZeros(words[used - 1]);
    }

    public boolean isEmpty() { return nextSetBit(0) < 0; }

    public int cardinality() {
        int count = 0;
        for (long word : words)
            count += Long.bitCount(word);
        return count;
    }

    public boolean intersects(BitSet other) {
        for (int i = 0; i < words.length; i++)
            if ((words[i] & other.word(i)) != 0)
                return true;
        return false;
    }

    public void and(BitSet other) {
        for (int i = 0; i < words.length; i++)
            words[i] &= other.word(i);
    }

    public void andNot(BitSet other) {
        for (int i = 0; i < words.length; i++)
            words[i] &= ~other.word(i);
    }

    public void or(BitSet other) {
        for (int i = reserve(other.wordsInUse() - 1); i >= 0; i--)
            words[i] |= other.words[i];
    }

    public void xor(BitSet other) {
        for (int i = reserve(other.wordsInUse() - 1); i >= 0; i--)
            words[i] ^= other.words[i];
    }

    public IntStream stream() {
        return IntStream.iterate(nextSetBit(0), bit -> bit >= 0, bit -> nextSetBit(bit + 1));
    }

    public boolean equals(Object other) {
        return other instanceof BitSet
                && Arrays.equals(words, 0, wordsInUse(), ((BitSet) other).words, 0,
                        ((BitSet) other).wordsInUse());
    }

    public int hashCode() {
        long hash = 1234;
        for (int i = 0; i < words.length; i++)
            hash ^= words[i] * (i + 1);
        return Long.hashCode(hash);
    }

    public Object clone() {
        BitSet copy = Cloning.shallow(() -> super.clone());
        copy.words = words.clone();
        return copy;
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int bit = nextSetBit(0); bit >= 0; bit = nextSetBit(bit + 1))
            text.add(Integer.toString(bit));
        return text.toString();
    }

    private static int wordIndex(int bit) {
        if (bit < 0)
            throw negative("bitIndex", bit);
        return bit >> WORD_SHIFT;
    }

    private static RuntimeException negative(String name, int value) {
        return new IndexOutOfBoundsException(name + " < 0: " + value);
    }

    private static void checkRange(int from, int to) {
        if (from < 0)
            throw negative("fromIndex", from);
        if (from > to)
            throw new IndexOutOfBoundsException("fromIndex: " + from + " > toIndex: " + to);
    }

    private long word(int index) { return index < words.length ? words[index] : 0; }

    private int wordsInUse() {
        int used = words.length;
        while (used > 0 && words[used - 1] == 0)
            used--;
        return used;
    }

    private int reserve(int index) {
        if (index >= words.length)
            words = Arrays.copyOf(words, Math.max(2 * words.length, index + 1));
        return index;
    }

    /** The first bit at or after from that differs from the background, or -1. */
    private int next(int from, long background) {
        if (from < 0)
            throw negative("fromIndex", from);
        long mask = -1L << from;
        for (int i = from >> WORD_SHIFT; i < words.length; i++, mask = -1) {
            long found = (words[i] ^ background) & mask;
            if (found != 0)
                return i * Long.SIZE + Long.numberOfTrailingZeros(found);
        }
        return -1;
    }

    private void change(int from, int to, LongBinaryOperator operation) {
        checkRange(from, to);
        if (from == to)
            return;
        int first = wordIndex(from);
        int last = reserve(wordIndex(to - 1));
        for (int i = first; i <= last; i++)
            words[i] = operation.applyAsLong(
                    words[i], (i == first ? -1L << from : -1L) & (i == last ? -1L >>> -to : -1L));
    }
}
