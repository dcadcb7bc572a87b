package java.lang;

import java.io.Serializable;

/** A growing sequence of UTF-16 units. */
public final class StringBuilder
        implements Serializable, Comparable<StringBuilder>, CharSequence, Appendable {
    private static final int SPARE = 16;
    private char[] chars;
    private int count;

    public StringBuilder() { chars = new char[SPARE]; }

    public StringBuilder(int capacity) { chars = new char[capacity]; }

    public StringBuilder(String text) {
        this(text.length() + SPARE);
        append(text);
    }

    public StringBuilder(CharSequence text) { this(text.toString()); }

    public int length() { return count; }

    public int capacity() { return chars.length; }

    public void ensureCapacity(int capacity) {
        if (capacity > chars.length)
            reserve(capacity - count);
    }

    public void trimToSize() { resize(count); }

    public void setLength(int length) {
        if (length < 0)
            throw Strings.badIndex(length);
        ensureCapacity(length);
        for (int i = count; i < length; i++)
            chars[i] = 0;
        count = length;
    }

    public char charAt(int index) {
        Strings.checkIndex(index, count);
        return chars[index];
    }

    public void setCharAt(int index, char c) {
        Strings.checkIndex(index, count);
        chars[index] = c;
    }

    public int codePointAt(int index) { return Character.codePointAt(this, index); }

    public int codePointBefore(int index) { return Character.codePointBefore(this, index); }

    public int codePointCount(int begin, int end) {
        return Character.codePointCount(this, begin, end);
    }

    public void getChars(int start, int end, char[] target, int targetStart) {
        Strings.checkStartEnd(start, end, count);
        System.arraycopy(chars, start, target, targetStart, end - start);
    }

    public StringBuilder append(char c) {
        if (count == chars.length)
            reserve(1);
        chars[count++] = c;
        return this;
    }

    public StringBuilder append(String text) {
        char[] source = (text == null ? "null" : text).value;
        return appendRange(source, 0, source.length);
    }

    public StringBuilder append(Object object) { return append(String.valueOf(object)); }

    public StringBuilder append(StringBuffer text) { return append(String.valueOf(text)); }

    public StringBuilder append(CharSequence text) {
        return text instanceof StringBuilder
                ? appendRange(((StringBuilder) text).chars, 0, text.length())
                : append(text, 0, text == null ? "null".length() : text.length());
    }

    public StringBuilder append(CharSequence text, int start, int end) {
        CharSequence source = text == null ? "null" : text;
        Strings.checkStartEnd(start, end, source.length());
        if (source instanceof String)
            return appendRange(((String) source).value, start, end - start);
        for (int i = start; i < end; i++)
            append(source.charAt(i));
        return this;
    }

    public StringBuilder append(char[] source) { return appendRange(source, 0, source.length); }

    public StringBuilder append(char[] source, int offset, int length) {
        Strings.checkStartEnd(offset, offset + length, source.length);
        return appendRange(source, offset, length);
    }

    public StringBuilder append(boolean b) { return append(b ? "true" : "false"); }

    public StringBuilder append(int i) { return append((long) i); }

    public StringBuilder append(long l) {
        int length = Digits.decimalLength(l);
        reserve(length);
        count += length;
        Digits.putDecimal(l, chars, count);
        return this;
    }

    public StringBuilder append(float f) { return append(Float.toString(f)); }

    public StringBuilder append(double d) { return append(Double.toString(d)); }

    public StringBuilder appendCodePoint(int codePoint) {
        return codePoint >>> Character.SIZE == 0 ? append((char) codePoint)
                                                 : append(Character.toChars(codePoint));
    }

    public StringBuilder insert(int offset, String text) {
        Strings.checkOffset(offset, count);
        return replace(offset, offset, text == null ? "null" : text);
    }

    public StringBuilder insert(int offset, Object object) {
        return insert(offset, String.valueOf(object));
    }

    public StringBuilder insert(int offset, CharSequence text) {
        return insert(offset, String.valueOf(text));
    }

    public StringBuilder insert(int offset, CharSequence text, int start, int end) {
        return insert(offset, String.valueOf(text).substring(start, end));
    }

    public StringBuilder insert(int offset, char[] source) {
        return insert(offset, String.valueOf(source));
    }

    public StringBuilder insert(int offset, char[] source, int start, int length) {
        return insert(offset, String.valueOf(source, start, length));
    }

    public StringBuilder insert(int offset, boolean b) { return insert(offset, String.valueOf(b)); }

    public StringBuilder insert(int offset, char c) { return insert(offset, String.valueOf(c)); }

    public StringBuilder insert(int offset, int i) { return insert(offset, String.valueOf(i)); }

    public StringBuilder insert(int offset, long l) { return insert(offset, String.valueOf(l)); }

    public StringBuilder insert(int offset, float f) { return insert(offset, String.valueOf(f)); }

    public StringBuilder insert(int offset, double d) { return insert(offset, String.valueOf(d)); }

    public StringBuilder delete(int start, int end) { return replace(start, end, ""); }

    public StringBuilder deleteCharAt(int index) {
        Strings.checkIndex(index, count);
        return delete(index, index + 1);
    }

    public StringBuilder replace(int start, int end, String text) {
        int stop = Math.min(end, count);
        Strings.checkStartEnd(start, stop, count);
        int growth = text.length() - (stop - start);
        reserve(growth);
        if (stop < count)
            System.arraycopy(chars, stop, chars, stop + growth, count - stop);
        Strings.copy(text.value, 0, chars, start, text.length());
        count += growth;
        return this;
    }

    public StringBuilder reverse() {
        for (int low = 0, high = count - 1; low < high; low++, high--)
            swap(low, high);
        for (int i = 0; i + 1 < count; i++)
            if (Character.isSurrogatePair(chars[i + 1], chars[i]))
                swap(i, ++i);
        return this;
    }

    public int indexOf(String part) { return indexOf(part, 0); }

    public int indexOf(String part, int from) {
        return Strings.indexOf(chars, count, part.value, from);
    }

    public int lastIndexOf(String part) { return lastIndexOf(part, count); }

    public int lastIndexOf(String part, int from) {
        return Strings.lastIndexOf(chars, count, part.value, from);
    }

    public String substring(int start) { return substring(start, count); }

    public String substring(int start, int end) {
        Strings.checkStartEnd(start, end, count);
        return new String(chars, start, end - start);
    }

    public CharSequence subSequence(int start, int end) { return substring(start, end); }

    public int compareTo(StringBuilder other) { return CharSequence.compare(this, other); }

    public String toString() { return new String(chars, 0, count); }

    private StringBuilder appendRange(char[] source, int offset, int length) {
        if (length > chars.length - count)
            reserve(length);
        Strings.copy(source, offset, chars, count, length);
        count += length;
        return this;
    }

    private void reserve(int extra) {
        if (extra > chars.length - count)
            resize(Math.max(Strings.checkedLength((long) count + extra), 2 * chars.length + 2));
    }

    private void resize(int capacity) {
        char[] resized = new char[capacity];
        Strings.copy(chars, 0, resized, 0, count);
        chars = resized;
    }

    private void swap(int i, int j) {
        char c = chars[i];
        chars[i] = chars[j];
        chars[j] = c;
    }
}
