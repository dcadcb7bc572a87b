package java.io;

/** Reads big-endian values. */
public class DataInputStream extends FilterInputStream {
    public DataInputStream(InputStream in) { super(in); }

    public final void readFully(byte[] bytes) throws IOException {
        readFully(bytes, 0, bytes.length);
    }

    public final void readFully(byte[] bytes, int offset, int length) throws IOException {
        if (readNBytes(bytes, offset, length) < length)
            throw new EOFException();
    }

    public final int skipBytes(int count) throws IOException { return (int) skip(count); }

    public final int readUnsignedByte() throws IOException {
        int b = in.read();
        if (b < 0)
            throw new EOFException();
        return b;
    }

    public final int readUnsignedShort() throws IOException {
        return readUnsignedByte() << 8 | readUnsignedByte();
    }

    public final boolean readBoolean() throws IOException { return readUnsignedByte() != 0; }

    public final byte readByte() throws IOException { return (byte) readUnsignedByte(); }

    public final short readShort() throws IOException { return (short) readUnsignedShort(); }

    public final char readChar() throws IOException { return (char) readUnsignedShort(); }

    public final int readInt() throws IOException {
        return readUnsignedShort() << 16 | readUnsignedShort();
    }

    public final long readLong() throws IOException {
        return (long) readInt() << 32 | Integer.toUnsignedLong(readInt());
    }

    public final float readFloat() throws IOException { return Float.intBitsToFloat(readInt()); }

    public final double readDouble() throws IOException {
        return Double.longBitsToDouble(readLong());
    }

    public final String readUTF() throws IOException {
        byte[] bytes = new byte[readUnsignedShort()];
        readFully(bytes);
        StringBuilder text = new StringBuilder(bytes.length);
        for (int at = 0; at < bytes.length;) {
            int lead = bytes[at++] & 0xff;
            int following = lead < 0x80 ? 0 : lead < 0xe0 ? 1 : 2;
            int c = following == 0 ? lead : lead & 0x3f >> following;
            if (at + following > bytes.length)
                throw new UTFDataFormatException("malformed input: partial character at end");
            for (int i = 0; i < following; i++)
                c = c << 6 | bytes[at++] & 0x3f;
            text.append((char) c);
        }
        return text.toString();
    }
}
