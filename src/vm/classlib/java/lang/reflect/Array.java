package java.lang.reflect;

import java.util.Arrays;
import java.util.Objects;
import rtvm.internal.Reflection;

/** Makes and reads arrays whose type is known only at run time. */
public final class Array {
    private Array() {}

    public static Object newInstance(Class<?> component, int length) {
        if (Objects.requireNonNull(component) == void.class)
            throw new IllegalArgumentException();
        if (length < 0)
            throw new NegativeArraySizeException(Integer.toString(length));
        return newArray(component, length);
    }

    public static Object newInstance(Class<?> component, int... dimensions) {
        if (dimensions.length == 0)
            throw new IllegalArgumentException("Empty dimensions array.");
        if (dimensions.length == 1)
            return newInstance(component, dimensions[0]);
        Class<?> rowType = component;
        for (int i = 1; i < dimensions.length; i++)
            rowType = rowType.arrayType();
        Object[] rows = (Object[]) newInstance(rowType, dimensions[0]);
        int[] rest = Arrays.copyOfRange(dimensions, 1, dimensions.length);
        for (int i = 0; i < rows.length; i++)
            rows[i] = newInstance(component, rest);
        return rows;
    }

    public static int getLength(Object array) { return length(checked(array)); }

    public static Object get(Object array, int index) {
        if (array instanceof int[])
            return ((int[]) array)[index];
        if (array instanceof long[])
            return ((long[]) array)[index];
        if (array instanceof double[])
            return ((double[]) array)[index];
        if (array instanceof float[])
            return ((float[]) array)[index];
        if (array instanceof char[])
            return ((char[]) array)[index];
        if (array instanceof short[])
            return ((short[]) array)[index];
        if (array instanceof byte[])
            return ((byte[]) array)[index];
        if (array instanceof boolean[])
            return ((boolean[]) array)[index];
        return ((Object[]) checked(array))[index];
    }

    public static void set(Object array, int index, Object value) {
        Class<?> component = checked(array).getClass().getComponentType();
        if (!component.isPrimitive()) {
            if (value != null && !component.isInstance(value))
                throw new IllegalArgumentException("array element type mismatch");
            ((Object[]) array)[index] = value;
            return;
        }
        long bits = Reflection.toBits(component, value);
        if (array instanceof int[])
            ((int[]) array)[index] = (int) bits;
        else if (array instanceof long[])
            ((long[]) array)[index] = bits;
        else if (array instanceof double[])
            ((double[]) array)[index] = Double.longBitsToDouble(bits);
        else if (array instanceof float[])
            ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
        else if (array instanceof char[])
            ((char[]) array)[index] = (char) bits;
        else if (array instanceof short[])
            ((short[]) array)[index] = (short) bits;
        else if (array instanceof byte[])
            ((byte[]) array)[index] = (byte) bits;
        else
            ((boolean[]) array)[index] = bits != 0;
    }

    public static int getInt(Object array, int index) {
        return (int) Reflection.toBits(int.class, get(array, index));
    }

    public static void setInt(Object array, int index, int value) { set(array, index, value); }

    private static Object checked(Object array) {
        if (!array.getClass().isArray())
            throw new IllegalArgumentException("Argument is not an array");
        return array;
    }
    // The callers have checked the arguments.
    private static native Object newArray(Class<?> component, int length);

    private static native int length(Object array);
}
