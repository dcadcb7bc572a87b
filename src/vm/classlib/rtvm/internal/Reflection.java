package rtvm.internal;

import java.util.List;

/**
 * The VM's view of members, each named by its class and its index among the class's methods or
 * fields. Primitive values cross as the bits of a long.
 */
public final class Reflection {
    private static final List<Class<?>> WIDENING =
            List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

    private Reflection() {}

    public static native int memberCount(Class<?> owner, boolean isMethod);

    public static native String memberName(Class<?> owner, boolean isMethod, int index);

    public static native int memberFlags(Class<?> owner, boolean isMethod, int index);

    public static native int parameterCount(Class<?> owner, int method);

    /** The type of a parameter or, for position -1, of the result. */
    public static native Class<?> methodType(Class<?> owner, int method, int position);

    public static native Class<?> fieldType(Class<?> owner, int field);

    public static native void initialize(Class<?> type);

    /**
     * Each argument is in one of the arrays, and has been checked. The result goes to index 0 of
     * one of them. A constructor makes its own receiver, which is its result.
     */
    public static native void invoke(
            Class<?> owner, int method, Object receiver, long[] bits, Object[] references);

    /** Moves a value between the field and index 0 of one of the arrays. */
    public static native void accessField(Class<?> owner, int field, Object receiver, long[] bits,
            Object[] references, boolean write);

    /** Unboxes and widens a value to a primitive type. */
    public static long toBits(Class<?> type, Object value) {
        if (type == boolean.class && value instanceof Boolean)
            return (Boolean) value ? 1 : 0;
        if (type == char.class&& value instanceof Character)
            return (Character) value;
        Object widened = value instanceof Character ? (Object) (int) (Character) value : value;
        int rank = widened == null ? -1
                                   : List.of(Byte.class, Short.class, Integer.class, Long.class,
                                                 Float.class, Double.class)
                                             .indexOf(widened.getClass());
        if (rank < 0 || rank > WIDENING.indexOf(type))
            throw new IllegalArgumentException("argument type mismatch");
        Number number = (Number) widened;
        return type == double.class   ? Double.doubleToRawLongBits(number.doubleValue())
                : type == float.class ? Float.floatToRawIntBits(number.floatValue())
                                      : number.longValue();
    }

    /** The value of the type that was passed as bits or as a reference. */
    public static Object box(Class<?> type, long bits, Object reference) {
        switch (type.isPrimitive() ? type.getName() : "") {
            case "boolean":
                return (byte) bits != 0;
            case "byte":
                return (byte) bits;
            case "char":
                return (char) bits;
            case "short":
                return (short) bits;
            case "int":
                return (int) bits;
            case "long":
                return bits;
            case "float":
                return Float.intBitsToFloat((int) bits);
            case "double":
                return Double.longBitsToDouble(bits);
            case "void":
                return null;
            default:
                return reference;
        }
    }

    /** Throws a checked exception without declaring it. */
    @SuppressWarnings("unchecked")
    public static <X extends Throwable> X rethrow(Throwable exception) throws X {
        throw(X) exception;
    }
}
