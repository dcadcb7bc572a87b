package java.lang.reflect;

import java.util.Objects;
import rtvm.internal.Reflection;

/** What members share. Reflection in this library makes no access checks. */
public class AccessibleObject {
    private static final int SYNTHETIC = 0x1000;
    final Class<?> owner;
    final int index;
    final int flags;
    final String name;

    AccessibleObject(Class<?> owner, boolean isMethod, int index) {
        this.owner = owner;
        this.index = index;
        flags = Reflection.memberFlags(owner, isMethod, index);
        name = Reflection.memberName(owner, isMethod, index);
    }

    public void setAccessible(boolean accessible) {}

    public boolean equals(Object other) {
        return other != null && other.getClass() == getClass()
                && ((AccessibleObject) other).owner == owner
                && ((AccessibleObject) other).index == index;
    }

    public int hashCode() { return owner.getName().hashCode() ^ name.hashCode(); }
    final boolean isStatic() { return Modifier.isStatic(flags); }
    final boolean hasSyntheticFlag() { return (flags & SYNTHETIC) != 0; }
    final String modifierPrefix(int mask) {
        return (Modifier.toString(flags & mask) + " ").stripLeading();
    }

    /** Initialises the class for a static member, and checks the receiver for any other. */
    final void prepare(Object receiver) {
        if (isStatic())
            Reflection.initialize(owner);
        else if (!owner.isInstance(Objects.requireNonNull(receiver)))
            throw new IllegalArgumentException("object is not an instance of declaring class");
    }

    /** Checks a value against its type, and puts it in the array that carries that type. */
    static void pass(Class<?> type, Object value, long[] bits, Object[] references, int position) {
        if (type.isPrimitive())
            bits[position] = Reflection.toBits(type, value);
        else if (value == null || type.isInstance(value))
            references[position] = value;
        else
            throw new IllegalArgumentException("argument type mismatch");
    }
}
