import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Random;

/** BigInteger and BigDecimal, on seeded operands. */
public class BigNumbers extends Show {
    static final Random RANDOM = new Random(11);

    /** Long runs of equal bits reach the rare branches of division. */
    static BigInteger operand(int maxBits) {
        BigInteger value = new BigInteger(RANDOM.nextInt(maxBits), RANDOM);
        if (RANDOM.nextBoolean())
            value = BigInteger.ONE.shiftLeft(value.bitLength())
                            .subtract(value.shiftRight(RANDOM.nextInt(maxBits)));
        return RANDOM.nextBoolean() ? value : value.negate();
    }

    public static void main(String[] args) {
        for (int i = 0; i < scaled(300); i++)
            integers(operand(i % 50 == 49 ? 9000 : 200),
                    operand(i % 50 == 49 ? 5000 : 130).setBit(0));
        for (int i = 0; i < scaled(300); i++)
            decimals(new BigDecimal(operand(40), RANDOM.nextInt(16) - 4),
                    new BigDecimal(operand(12).setBit(1), RANDOM.nextInt(6) - 2),
                    RoundingMode.values()[i % 7]);
        show(BigInteger.TWO.pow(61).subtract(BigInteger.ONE).isProbablePrime(20),
                BigInteger.valueOf(3215031751L).isProbablePrime(20),
                BigInteger.valueOf(1000).nextProbablePrime(),
                BigInteger.valueOf(17).modInverse(BigInteger.valueOf(3120)), new BigDecimal(0.1),
                BigDecimal.valueOf(1e-7), new BigDecimal("-1.50E+3").toPlainString(),
                new BigDecimal("2").sqrt(MathContext.DECIMAL64),
                new BigDecimal("1.00").divide(new BigDecimal("8")));
        attempt(() -> BigInteger.ONE.divide(BigInteger.ZERO));
        attempt(() -> BigDecimal.ONE.divide(new BigDecimal(3)));
        attempt(() -> new BigDecimal("1.25").setScale(1));
        refused(() -> new BigInteger("12x"));
        refused(() -> new BigDecimal("1.2.3"));
    }

    static void integers(BigInteger a, BigInteger b) {
        Object[] results = {a.add(b), a.subtract(b), a.multiply(b), a.divideAndRemainder(b),
                a.mod(b.abs()), a.gcd(b), a.and(b), a.or(b), a.xor(b), a.shiftRight(37),
                a.shiftLeft(33), a.abs().sqrt(), a.modPow(BigInteger.valueOf(65537), b.abs()),
                a.toString(36), new BigInteger(a.toString()), new BigInteger(a.toByteArray())};
        show(Arrays.deepToString(results).hashCode(), a.hashCode(), a.bitLength(), a.bitCount(),
                a.testBit(40), a.compareTo(b), a.longValue(),
                Double.doubleToLongBits(a.doubleValue()));
    }

    static void decimals(BigDecimal a, BigDecimal b, RoundingMode mode) {
        MathContext context = new MathContext(5, mode);
        show(a, a.add(b), a.multiply(b, context), a.divide(b, 3, mode), a.divide(b, context),
                a.divideAndRemainder(b), a.setScale(1, mode), a.stripTrailingZeros(),
                a.movePointLeft(2), a.compareTo(b), a.precision(), a.longValue(), a.hashCode());
    }
}
