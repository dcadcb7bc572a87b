package java.lang;

import rtvm.internal.Codec;

/** The array work and range checks that String and StringBuilder share. */
final class Strings {
    /** Below this many units a loop beats the call of a native method. */
    private static final int SHORT_COPY = 16;

    private Strings() {}

    /** The ranges are valid and do not overlap. */
    static void copy(char[] source, int from, char[] target, int to, int count) {
        if (count > SHORT_COPY) {
            System.arraycopy(source, from, target, to, count);
            return;
        }
        for (int i = 0; i < count; i++)
            target[to + i] = source[from + i];
    }

    static boolean matchesAt(char[] text, int at, char[] part) {
        for (int i = 0; i < part.length; i++)
            if (text[at + i] != part[i])
                return false;
        return true;
    }

    static int indexOf(char[] text, int length, char[] part, int from) {
        if (part.length == 0)
            return Math.min(Math.max(from, 0), length);
        char first = part[0];
        for (int at = Math.max(from, 0); at <= length - part.length; at++)
            if (text[at] == first && matchesAt(text, at, part))
                return at;
        return -1;
    }

    static int lastIndexOf(char[] text, int length, char[] part, int from) {
        for (int at = Math.min(from, length - part.length); at >= 0; at--)
            if (matchesAt(text, at, part))
                return at;
        return -1;
    }

    static char fold(char c) { return Character.toLowerCase(Character.toUpperCase(c)); }

    static boolean isSupplementary(int codePoint) {
        return codePoint > Character.MAX_VALUE && codePoint <= Character.MAX_CODE_POINT;
    }

    static String fromCodePoints(int[] codePoints, int offset, int count) {
        checkOffsetCount(offset, count, codePoints.length);
        StringBuilder text = new StringBuilder(count);
        for (int i = 0; i < count; i++)
            text.appendCodePoint(codePoints[offset + i]);
        return text.toString();
    }

    static char[] decode(int codec, byte[] bytes, int offset, int length) {
        checkOffsetCount(offset, length, bytes.length);
        return Codec.decode(codec, bytes, offset, length);
    }

    static int checkedLength(long length) {
        if (length > Integer.MAX_VALUE)
            throw new OutOfMemoryError("Required length exceeds implementation limit");
        return (int) length;
    }

    static RuntimeException badIndex(int index) {
        return new StringIndexOutOfBoundsException(index);
    }

    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length)
            throw outside("index ", index, length);
    }

    static void checkOffset(int offset, int length) {
        if (offset < 0 || offset > length)
            throw outside("offset ", offset, length);
    }

    static void checkBeginEnd(int begin, int end, int length) {
        if (begin < 0 || begin > end || end > length)
            throw outside("begin ", begin, ", end ", end, length);
    }

    static void checkStartEnd(int start, int end, int length) {
        if (start < 0 || start > end || end > length)
            throw outside("start ", start, ", end ", end, length);
    }

    static void checkOffsetCount(int offset, int count, int length) {
        if (offset < 0 || count < 0 || offset > length - count)
            throw outside("offset ", offset, ", count ", count, length);
    }

    private static RuntimeException outside(String name, int index, int length) {
        return new StringIndexOutOfBoundsException(name + index + ", length " + length);
    }

    private static RuntimeException outside(
            String firstName, int first, String secondName, int second, int length) {
        return outside(firstName + first + secondName, second, length);
    }
}
