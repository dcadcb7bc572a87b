package java.util.zip;

/** The checksum of zip and gzip. */
public class CRC32 implements Checksum {
    private static final int POLYNOMIAL = 0xedb88320;
    private static final int[] TABLE = new int[256];
    private int inverted = -1;

    static {
        for (int i = 0; i < TABLE.length; i++) {
            TABLE[i] = i;
            for (int bit = 0; bit < Byte.SIZE; bit++)
                TABLE[i] = TABLE[i] >>> 1 ^ -(TABLE[i] & 1) & POLYNOMIAL;
        }
    }

    public CRC32() {}

    public void update(int b) { inverted = inverted >>> Byte.SIZE ^ TABLE[(inverted ^ b) & 0xff]; }

    public void update(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++)
            update(bytes[offset + i]);
    }

    public long getValue() { return Integer.toUnsignedLong(~inverted); }

    public void reset() { inverted = -1; }
}
