package java.lang;

import java.io.Serializable;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rtvm.internal.Codec;
import rtvm.internal.Printf;

/** An immutable sequence of UTF-16 units. The VM makes instances by setting value alone. */
public final class String implements Serializable, Comparable<String>, CharSequence {
    public static final Comparator<String> CASE_INSENSITIVE_ORDER = new CaseInsensitiveOrder();
    final char[] value;

    /** The hash code, or 0 until it is asked for. */
    private int hash;

    public String() { value = new char[0]; }

    public String(String original) { value = original.value; }

    public String(char[] chars) { this(chars, 0, chars.length); }

    public String(char[] chars, int offset, int count) {
        Strings.checkOffsetCount(offset, count, chars.length);
        value = new char[count];
        Strings.copy(chars, offset, value, 0, count);
    }

    public String(int[] codePoints, int offset, int count) {
        this(Strings.fromCodePoints(codePoints, offset, count));
    }

    public String(byte[] bytes) { this(bytes, 0, bytes.length); }

    public String(byte[] bytes, int offset, int length) {
        value = Strings.decode(Codec.UTF_8, bytes, offset, length);
    }

    public String(byte[] bytes, Charset charset) { this(bytes, 0, bytes.length, charset); }

    public String(byte[] bytes, int offset, int length, Charset charset) {
        value = Strings.decode(Codec.of(charset), bytes, offset, length);
    }

    public String(byte[] bytes, String charset) throws UnsupportedEncodingException {
        this(bytes, Codec.lookUp(charset));
    }

    public String(byte[] bytes, int offset, int length, String charset)
            throws UnsupportedEncodingException {
        this(bytes, offset, length, Codec.lookUp(charset));
    }

    public String(StringBuilder builder) { this(builder.toString()); }

    public String(StringBuffer buffer) { this(buffer.toString()); }

    /** Takes over the array, which nobody may change afterwards. */
    String(char[] owned, Void noCopy) { value = owned; }

    public static String valueOf(Object object) {
        return object == null ? "null" : object.toString();
    }

    public static String valueOf(char[] chars) { return new String(chars); }

    public static String valueOf(char[] chars, int offset, int count) {
        return new String(chars, offset, count);
    }

    public static String valueOf(boolean b) { return b ? "true" : "false"; }

    public static String valueOf(char c) { return new String(new char[] {c}, null); }

    public static String valueOf(int i) { return Digits.decimal(i); }

    public static String valueOf(long l) { return Digits.decimal(l); }

    public static String valueOf(float f) { return Float.toString(f); }

    public static String valueOf(double d) { return Double.toString(d); }

    public static String copyValueOf(char[] chars) { return new String(chars); }

    public static String copyValueOf(char[] chars, int offset, int count) {
        return new String(chars, offset, count);
    }

    public static String format(String format, Object... arguments) {
        return Printf.format(format, arguments);
    }

    public static String format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public static String join(CharSequence delimiter, CharSequence... elements) {
        return join(delimiter, Arrays.asList(elements));
    }

    public static String join(CharSequence delimiter, Iterable<? extends CharSequence> elements) {
        StringJoiner joiner = new StringJoiner(delimiter);
        for (CharSequence element : elements)
            joiner.add(element);
        return joiner.toString();
    }

    public native String intern();

    public int length() { return value.length; }

    public boolean isEmpty() { return value.length == 0; }

    public char charAt(int index) {
        if (index < 0 || index >= value.length)
            throw Strings.badIndex(index);
        return value[index];
    }

    public int codePointAt(int index) {
        Strings.checkIndex(index, value.length);
        return Character.codePointAt(this, index);
    }

    public int codePointBefore(int index) { return Character.codePointBefore(this, index); }

    public int codePointCount(int begin, int end) {
        return Character.codePointCount(this, begin, end);
    }

    public int offsetByCodePoints(int index, int offset) {
        return Character.offsetByCodePoints(this, index, offset);
    }

    public void getChars(int begin, int end, char[] target, int targetBegin) {
        Strings.checkBeginEnd(begin, end, value.length);
        Strings.checkOffsetCount(targetBegin, end - begin, target.length);
        Strings.copy(value, begin, target, targetBegin, end - begin);
    }

    public char[] toCharArray() {
        char[] chars = new char[value.length];
        Strings.copy(value, 0, chars, 0, chars.length);
        return chars;
    }

    public byte[] getBytes() { return Codec.encode(Codec.UTF_8, value); }

    public byte[] getBytes(Charset charset) { return Codec.encode(Codec.of(charset), value); }

    public byte[] getBytes(String charset) throws UnsupportedEncodingException {
        return getBytes(Codec.lookUp(charset));
    }

    public String toString() { return this; }

    public int hashCode() {
        int h = hash;
        if (h == 0) {
            for (char c : value)
                h = 31 * h + c;
            hash = h;
        }
        return h;
    }

    public boolean equals(Object other) {
        if (this == other)
            return true;
        if (!(other instanceof String))
            return false;
        char[] theirs = ((String) other).value;
        return theirs.length == value.length && Strings.matchesAt(value, 0, theirs);
    }

    public boolean equalsIgnoreCase(String other) {
        return other != null && other.length() == length() && compareToIgnoreCase(other) == 0;
    }

    public boolean contentEquals(CharSequence other) { return equals(other.toString()); }

    public boolean contentEquals(StringBuffer other) { return equals(other.toString()); }

    public int compareTo(String other) {
        char[] ours = value;
        char[] theirs = other.value;
        int shared = Math.min(ours.length, theirs.length);
        for (int i = 0; i < shared; i++)
            if (ours[i] != theirs[i])
                return ours[i] - theirs[i];
        return ours.length - theirs.length;
    }

    public int compareToIgnoreCase(String other) {
        int shared = Math.min(length(), other.length());
        for (int i = 0; i < shared; i++) {
            int difference = Strings.fold(value[i]) - Strings.fold(other.value[i]);
            if (difference != 0)
                return difference;
        }
        return length() - other.length();
    }

    public boolean regionMatches(int start, String other, int otherStart, int count) {
        return regionMatches(false, start, other, otherStart, count);
    }

    public boolean regionMatches(
            boolean ignoreCase, int start, String other, int otherStart, int count) {
        if (start < 0 || otherStart < 0 || start > (long) length() - count
                || otherStart > (long) other.length() - count)
            return false;
        for (int i = 0; i < count; i++) {
            char a = value[start + i];
            char b = other.value[otherStart + i];
            if (a != b && (!ignoreCase || Strings.fold(a) != Strings.fold(b)))
                return false;
        }
        return true;
    }

    public boolean startsWith(String prefix) { return startsWith(prefix, 0); }

    public boolean startsWith(String prefix, int offset) {
        return offset >= 0 && offset <= length() - prefix.length()
                && Strings.matchesAt(value, offset, prefix.value);
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, length() - suffix.length());
    }

    public boolean contains(CharSequence part) { return indexOf(part.toString()) >= 0; }

    public int indexOf(int codePoint) { return indexOf(codePoint, 0); }

    public int indexOf(int codePoint, int from) {
        if (Strings.isSupplementary(codePoint))
            return indexOf(Character.toString(codePoint), from);
        char[] chars = value;
        for (int i = Math.max(from, 0); i < chars.length; i++)
            if (chars[i] == codePoint)
                return i;
        return -1;
    }

    public int lastIndexOf(int codePoint) { return lastIndexOf(codePoint, length()); }

    public int lastIndexOf(int codePoint, int from) {
        if (Strings.isSupplementary(codePoint))
            return lastIndexOf(Character.toString(codePoint), from);
        for (int i = Math.min(from, length() - 1); i >= 0; i--)
            if (value[i] == codePoint)
                return i;
        return -1;
    }

    public int indexOf(String part) { return indexOf(part, 0); }

    public int indexOf(String part, int from) {
        return Strings.indexOf(value, value.length, part.value, from);
    }

    public int lastIndexOf(String part) { return lastIndexOf(part, length()); }

    public int lastIndexOf(String part, int from) {
        return Strings.lastIndexOf(value, value.length, part.value, from);
    }

    public String substring(int begin) { return substring(begin, length()); }

    public String substring(int begin, int end) {
        Strings.checkBeginEnd(begin, end, length());
        if (end - begin == length())
            return this;
        return begin == end ? "" : new String(value, begin, end - begin);
    }

    public CharSequence subSequence(int begin, int end) { return substring(begin, end); }

    public String concat(String other) {
        if (other.isEmpty())
            return this;
        char[] both = new char[Strings.checkedLength((long) length() + other.length())];
        Strings.copy(value, 0, both, 0, length());
        Strings.copy(other.value, 0, both, length(), other.length());
        return new String(both, null);
    }

    public String repeat(int count) {
        if (count < 0)
            throw new IllegalArgumentException("count is negative: " + count);
        char[] all = new char[Strings.checkedLength((long) length() * count)];
        for (int at = 0; at < all.length; at += length())
            Strings.copy(value, 0, all, at, length());
        return new String(all, null);
    }

    public String replace(char from, char to) {
        int first = indexOf(from);
        if (first < 0 || from == to)
            return this;
        char[] chars = toCharArray();
        for (int i = first; i < chars.length; i++)
            if (chars[i] == from)
                chars[i] = to;
        return new String(chars, null);
    }

    public String replace(CharSequence target, CharSequence replacement) {
        return Texts.replace(this, target.toString(), replacement.toString());
    }

    public boolean matches(String regex) { return Pattern.matches(regex, this); }

    public String replaceAll(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceAll(replacement);
    }

    public String replaceFirst(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceFirst(replacement);
    }

    public String[] split(String regex) { return split(regex, 0); }

    public String[] split(String regex, int limit) { return Texts.split(this, regex, limit); }

    public String toLowerCase() { return Texts.changeCase(this, false); }

    public String toLowerCase(Locale locale) { return toLowerCase(); }

    public String toUpperCase() { return Texts.changeCase(this, true); }

    public String toUpperCase(Locale locale) { return toUpperCase(); }

    public String trim() {
        int begin = 0;
        int end = length();
        while (begin < end && value[begin] <= ' ')
            begin++;
        while (end > begin && value[end - 1] <= ' ')
            end--;
        return substring(begin, end);
    }

    public String strip() { return stripLeading().stripTrailing(); }

    public String stripLeading() { return substring(Texts.leadingSpace(this)); }

    public String stripTrailing() {
        int end = length();
        while (end > 0 && Character.isWhitespace(value[end - 1]))
            end--;
        return substring(0, end);
    }

    public boolean isBlank() { return Texts.leadingSpace(this) == length(); }

    public Stream<String> lines() { return Texts.lines(this).stream(); }

    public String indent(int count) { return Texts.indent(this, count); }

    public String stripIndent() { return Texts.stripIndent(this); }

    public String formatted(Object... arguments) { return format(this, arguments); }

    public <R> R transform(Function<? super String, ? extends R> function) {
        return function.apply(this);
    }

    private static final class CaseInsensitiveOrder implements Comparator<String> {
        public int compare(String a, String b) { return a.compareToIgnoreCase(b); }
    }
}
