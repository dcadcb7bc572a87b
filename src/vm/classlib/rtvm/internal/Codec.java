package rtvm.internal;

import java.io.ByteArrayOutputStream;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * The character sets, named by numbers so that UTF-8 needs no further class. Bad input is
 * replaced.
 */
public final class Codec {
    public static final int UTF_8 = 0;
    public static final int LATIN_1 = 1;
    public static final int ASCII = 2;
    public static final int UTF_16BE = 3;
    public static final int UTF_16LE = 4;
    public static final int UTF_16 = 5;
    public static final char REPLACEMENT = 0xfffd;
    private static final char BYTE_ORDER_MARK = 0xfeff;

    private Codec() {}

    public static int of(Charset charset) {
        switch (charset.name()) {
            case "ISO-8859-1":
                return LATIN_1;
            case "US-ASCII":
                return ASCII;
            case "UTF-16BE":
                return UTF_16BE;
            case "UTF-16LE":
                return UTF_16LE;
            case "UTF-16":
                return UTF_16;
            default:
                return UTF_8;
        }
    }

    public static Charset lookUp(String name) throws UnsupportedEncodingException {
        if (!Charset.isSupported(name))
            throw new UnsupportedEncodingException(name);
        return Charset.forName(name);
    }

    public static byte[] encode(int codec, char[] chars) {
        if (codec >= UTF_16BE)
            return encodeUtf16(codec, chars);
        byte[] bytes = new byte[chars.length];
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] >= 0x80)
                return encodeBeyondAscii(codec, chars);
            bytes[i] = (byte) chars[i];
        }
        return bytes;
    }

    public static char[] decode(int codec, byte[] bytes, int offset, int length) {
        if (codec >= UTF_16BE)
            return decodeUtf16(codec, bytes, offset, length);
        char[] chars = new char[length];
        int count = 0;
        int end = offset + length;
        for (int at = offset; at < end;) {
            byte lead = bytes[at];
            if (lead >= 0 || codec != UTF_8) {
                chars[count++] = lead >= 0 || codec == LATIN_1 ? (char) (lead & 0xff) : REPLACEMENT;
                at++;
            } else {
                int valid = validPrefix(bytes, at, end);
                count += Character.toChars(codePoint(bytes, at, valid), chars, count);
                at += valid;
            }
        }
        return count == length ? chars : Arrays.copyOf(chars, count);
    }

    /**
     * How many of the first length bytes hold whole characters, with no more bytes to come for
     * them.
     */
    public static int wholeLength(int codec, byte[] bytes, int length) {
        if (codec >= UTF_16BE)
            return length & ~1;
        for (int at = length - 1; codec == UTF_8 && at >= Math.max(0, length - 3); at--)
            if (sequenceLength(bytes[at]) > length - at)
                return at;
        return length;
    }

    private static byte[] encodeBeyondAscii(int codec, char[] chars) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(2 * chars.length);
        int limit = codec == UTF_8 ? Character.MAX_CODE_POINT : codec == LATIN_1 ? 0xff : 0x7f;
        for (int i = 0; i < chars.length;) {
            int c = Character.codePointAt(chars, i);
            i += Character.charCount(c);
            if (c > limit || c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)
                out.write('?');
            else if (c < 0x80 || codec != UTF_8)
                out.write(c);
            else
                writeSequence(out, c);
        }
        return out.toByteArray();
    }

    private static void writeSequence(ByteArrayOutputStream out, int c) {
        int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
        out.write(0xff80 >> following | c >> 6 * following);
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6)
            out.write(0x80 | c >> shift & 0x3f);
    }

    private static int sequenceLength(byte lead) {
        int b = lead & 0xff;
        return b < 0xc2 || b > 0xf4 ? 1 : b < 0xe0 ? 2 : b < 0xf0 ? 3 : 4;
    }

    /** The length of the sequence at start, or of the part of it that is well formed. */
    private static int validPrefix(byte[] bytes, int start, int end) {
        int lead = bytes[start] & 0xff;
        int wanted = Math.min(sequenceLength(bytes[start]), end - start);
        int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int high = lead == 0xf4 ? 0x8f : 0xbf;
        int length = 1;
        while (length < wanted && (bytes[start + length] & 0xff) >= low
                && (bytes[start + length] & 0xff) <= high) {
            length++;
            low = 0x80;
            high = 0xbf;
        }
        return length;
    }

    private static int codePoint(byte[] bytes, int start, int length) {
        if (length == 1 || length < sequenceLength(bytes[start]))
            return REPLACEMENT;
        int c = bytes[start] & 0x7f >> length;
        for (int i = 1; i < length; i++)
            c = c << 6 | bytes[start + i] & 0x3f;
        return c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE ? REPLACEMENT : c;
    }

    private static byte[] encodeUtf16(int codec, char[] text) {
        char[] chars = codec == UTF_16 && text.length > 0
                ? (BYTE_ORDER_MARK + new String(text)).toCharArray()
                : text;
        byte[] bytes = new byte[2 * chars.length];
        int high = codec == UTF_16LE ? 1 : 0;
        for (int i = 0; i < chars.length; i++) {
            bytes[2 * i + high] = (byte) (chars[i] >> 8);
            bytes[2 * i + 1 - high] = (byte) chars[i];
        }
        return bytes;
    }

    private static char[] decodeUtf16(int codec, byte[] bytes, int offset, int length) {
        if (codec == UTF_16 && length >= 2) {
            int first = (bytes[offset] & 0xff) << 8 | bytes[offset + 1] & 0xff;
            if (first == BYTE_ORDER_MARK || first == Character.reverseBytes(BYTE_ORDER_MARK))
                return decodeUtf16(first == BYTE_ORDER_MARK ? UTF_16BE : UTF_16LE, bytes,
                        offset + 2, length - 2);
        }
        char[] chars = new char[(length + 1) / 2];
        int high = codec == UTF_16LE ? 1 : 0;
        for (int i = 0; i < chars.length; i++)
            chars[i] = 2 * i + 1 == length ? REPLACEMENT
                                           : (char) (bytes[offset + 2 * i + high] << 8
                                                   | bytes[offset + 2 * i + 1 - high] & 0xff);
        return chars;
    }
}
