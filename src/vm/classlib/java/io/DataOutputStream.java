package java.io;

/** Writes big-endian values. */
public class DataOutputStream extends FilterOutputStream {
    protected int written;

    public DataOutputStream(OutputStream out) { super(out); }

    public void write(int b) throws IOException {
        out.write(b);
        written++;
    }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        written += length;
    }

    public final int size() { return written; }

    public final void writeBoolean(boolean value) throws IOException { write(value ? 1 : 0); }

    public final void writeByte(int value) throws IOException { write(value); }

    public final void writeShort(int value) throws IOException {
        write(value >> 8);
        write(value);
    }

    public final void writeChar(int value) throws IOException { writeShort(value); }

    public final void writeInt(int value) throws IOException {
        writeShort(value >> 16);
        writeShort(value);
    }

    public final void writeLong(long value) throws IOException {
        writeInt((int) (value >> 32));
        writeInt((int) value);
    }

    public final void writeFloat(float value) throws IOException {
        writeInt(Float.floatToIntBits(value));
    }

    public final void writeDouble(double value) throws IOException {
        writeLong(Double.doubleToLongBits(value));
    }

    public final void writeBytes(String text) throws IOException {
        for (char c : text.toCharArray())
            write(c);
    }

    public final void writeChars(String text) throws IOException {
        for (char c : text.toCharArray())
            writeChar(c);
    }

    public final void writeUTF(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (char c : text.toCharArray()) {
            int following = c > 0 && c < 0x80 ? 0 : c < 0x800 ? 1 : 2;
            bytes.write(following == 0 ? c : 0xff80 >> following | c >> 6 * following);
            for (int i = following - 1; i >= 0; i--)
                bytes.write(0x80 | c >> 6 * i & 0x3f);
        }
        if (bytes.size() > 0xffff)
            throw new UTFDataFormatException("encoded string too long: " + bytes.size() + " bytes");
        writeShort(bytes.size());
        bytes.writeTo(this);
    }
}
