package java.util;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** The encodings of RFC 4648. */
public class Base64 {
    private static final String LETTERS_AND_DIGITS =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    private static final String BASIC = LETTERS_AND_DIGITS + "+/";
    private static final String URL_SAFE = LETTERS_AND_DIGITS + "-_";

    private Base64() {}

    public static Encoder getEncoder() { return new Encoder(BASIC, true); }

    public static Encoder getUrlEncoder() { return new Encoder(URL_SAFE, true); }

    public static Decoder getDecoder() { return new Decoder(BASIC); }

    public static Decoder getUrlDecoder() { return new Decoder(URL_SAFE); }

    /** Turns bytes into text. */
    public static class Encoder {
        private final String alphabet;
        private final boolean pads;

        private Encoder(String alphabet, boolean pads) {
            this.alphabet = alphabet;
            this.pads = pads;
        }

        public Encoder withoutPadding() { return new Encoder(alphabet, false); }

        public byte[] encode(byte[] bytes) { return encodeToString(bytes).getBytes(); }

        public String encodeToString(byte[] bytes) {
            StringBuilder text = new StringBuilder();
            int bits = 0;
            int count = 0;
            for (byte b : bytes) {
                bits = bits << 8 | b & 0xff;
                for (count += 8; count >= 6; count -= 6)
                    text.append(alphabet.charAt(bits >> count - 6 & 0x3f));
            }
            if (count > 0)
                text.append(alphabet.charAt(bits << 6 - count & 0x3f));
            return text.append("=".repeat(pads ? -text.length() & 3 : 0)).toString();
        }
    }

    /** Turns text into bytes. */
    public static class Decoder {
        private final String alphabet;

        private Decoder(String alphabet) { this.alphabet = alphabet; }

        public byte[] decode(byte[] text) {
            return decode(new String(text, StandardCharsets.ISO_8859_1));
        }

        public byte[] decode(String text) {
            int length = text.length()
                    - (text.length() % 4 != 0             ? 0
                                    : text.endsWith("==") ? 2
                                    : text.endsWith("=")  ? 1
                                                          : 0);
            if (length % 4 == 1)
                throw new IllegalArgumentException("Last unit does not have enough valid bits");
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(length);
            int bits = 0;
            for (int i = 0; i < length; i++) {
                int digit = alphabet.indexOf(text.charAt(i));
                if (digit < 0)
                    throw new IllegalArgumentException(
                            "Illegal base64 character " + Integer.toHexString(text.charAt(i)));
                bits = bits << 6 | digit;
                if (i % 4 > 0)
                    bytes.write(bits >> 6 - 2 * (i % 4));
            }
            return bytes.toByteArray();
        }
    }
}
