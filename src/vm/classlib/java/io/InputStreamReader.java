package java.io;

import java.nio.charset.Charset;
import java.util.Objects;
import rtvm.internal.Codec;

/** Decodes a stream of bytes. */
public class InputStreamReader extends Reader {
    private final InputStream in;
    private final byte[] bytes = new byte[InputStream.BUFFER_SIZE];
    private int codec;

    /** How many bytes of an incomplete character wait at the start of the array. */
    private int waiting;
    private char[] decoded = {};
    private int position;

    public InputStreamReader(InputStream in) { this(in, Charset.defaultCharset()); }

    public InputStreamReader(InputStream in, String charset) throws UnsupportedEncodingException {
        this(in, Codec.lookUp(charset));
    }

    public InputStreamReader(InputStream in, Charset charset) {
        this.in = Objects.requireNonNull(in);
        codec = Codec.of(charset);
    }

    public int read() throws IOException { return fill() ? decoded[position++] : -1; }

    public int read(char[] chars, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, chars.length);
        if (length == 0)
            return 0;
        if (!fill())
            return -1;
        int count = Math.min(length, decoded.length - position);
        System.arraycopy(decoded, position, chars, offset, count);
        position += count;
        return count;
    }

    public boolean ready() throws IOException {
        return position < decoded.length || in.available() > 0;
    }

    public void close() throws IOException { in.close(); }

    private boolean fill() throws IOException {
        while (position == decoded.length) {
            int got = in.read(bytes, waiting, bytes.length - waiting);
            if (got < 0 && waiting == 0)
                return false;
            int length = waiting + Math.max(got, 0);
            int whole = got < 0 ? length : Codec.wholeLength(codec, bytes, length);
            decoded = Codec.decode(codec, bytes, 0, whole);
            position = 0;
            if (codec == Codec.UTF_16 && whole >= 2)
                codec = bytes[0] == (byte) 0xff && bytes[1] == (byte) 0xfe ? Codec.UTF_16LE
                                                                           : Codec.UTF_16BE;
            waiting = length - whole;
            System.arraycopy(bytes, whole, bytes, 0, waiting);
        }
        return true;
    }
}
