package java.math;

/** Which neighbour an inexact result takes. */
public enum RoundingMode {
    UP,
    DOWN,
    CEILING,
    FLOOR,
    HALF_UP,
    HALF_DOWN,
    HALF_EVEN,
    UNNECESSARY;

    public static RoundingMode valueOf(int ordinal) {
        if (ordinal < 0 || ordinal >= values().length)
            throw new IllegalArgumentException("argument out of range");
        return values()[ordinal];
    }

    BigInteger divide(BigInteger dividend, BigInteger divisor) {
        BigInteger[] parts = dividend.divideAndRemainder(divisor);
        if (parts[1].signum() == 0)
            return parts[0];
        int sign = dividend.signum() * divisor.signum();
        int pastHalf = parts[1].abs().shiftLeft(1).compareTo(divisor.abs());
        return awayFromZero(sign, pastHalf, parts[0].testBit(0))
                ? parts[0].add(BigInteger.valueOf(sign))
                : parts[0];
    }

    private boolean awayFromZero(int sign, int pastHalf, boolean odd) {
        switch (this) {
            case UP:
                return true;
            case DOWN:
                return false;
            case CEILING:
                return sign > 0;
            case FLOOR:
                return sign < 0;
            case HALF_UP:
                return pastHalf >= 0;
            case HALF_DOWN:
                return pastHalf > 0;
            case HALF_EVEN:
                return pastHalf > 0 || pastHalf == 0 && odd;
            default:
                throw new ArithmeticException("Rounding necessary");
        }
    }
}
