import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/** Times, byte buffers, Base64 and checksums. */
public class Utilities extends Show {
    public static void main(String[] args) {
        for (long millis : new long[] {0, 1, -1500, 3_600_000, 951_868_799_999L, 1_704_067_200_000L,
                     -3_000_000_000_000L}) {
            Duration span = Duration.between(Instant.EPOCH, Instant.ofEpochMilli(millis));
            show(Instant.ofEpochMilli(millis), span, span.toMillis(), span.getSeconds(),
                    span.getNano(), span.toMinutes(), span.dividedBy(7), span.hashCode());
        }
        ByteBuffer buffer = ByteBuffer.allocate(20)
                                    .putInt(-2)
                                    .putChar('x')
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .putDouble(0.1)
                                    .put(new byte[] {1, 2})
                                    .flip();
        show(buffer.toString(), buffer.getInt(), buffer.getShort(), buffer.getLong(6),
                buffer.hashCode(), buffer.compact().array());
        refused(() -> buffer.putLong(1).putLong(2));
        refused(() -> buffer.getInt(17));
        for (int length = 0; length < 5; length++) {
            byte[] bytes = Arrays.copyOf(new byte[] {-1, -2, 62, 63}, length);
            String text = Base64.getEncoder().encodeToString(bytes);
            CRC32 sum = new CRC32();
            sum.update(bytes);
            show(text, Base64.getUrlEncoder().withoutPadding().encode(bytes),
                    Base64.getDecoder().decode(text), sum.getValue());
        }
        attempt(() -> Base64.getDecoder().decode("ab*d"));
    }
}
