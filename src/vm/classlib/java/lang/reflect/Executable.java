package java.lang.reflect;

import java.util.Arrays;
import java.util.StringJoiner;
import rtvm.internal.Reflection;

/** A method or a constructor. */
public abstract class Executable extends AccessibleObject implements Member {
    static final int BRIDGE = 0x40;
    static final int VARARGS = 0x80;
    private Class<?>[] parameters;

    Executable(Class<?> owner, int index) { super(owner, true, index); }

    public Class<?> getDeclaringClass() { return owner; }

    public int getModifiers() { return flags; }

    public boolean isSynthetic() { return hasSyntheticFlag(); }

    public boolean isVarArgs() { return (flags & VARARGS) != 0; }

    public int getParameterCount() { return Reflection.parameterCount(owner, index); }

    public Class<?>[] getParameterTypes() { return parameters().clone(); }
    final boolean takes(Class<?>[] types) {
        return Arrays.equals(parameters(), types == null ? new Class<?>[ 0 ] : types);
    }
    final String parameterList() {
        StringJoiner list = new StringJoiner(",", "(", ")");
        for (Class<?> type : parameters())
            list.add(type.getTypeName());
        return list.toString();
    }
    final Object call(Object receiver, Object[] arguments, Class<?> resultType)
            throws InvocationTargetException {
        Class<?>[] types = parameters();
        if ((arguments == null ? 0 : arguments.length) != types.length)
            throw new IllegalArgumentException("wrong number of arguments");
        long[] bits = new long[types.length + 1];
        Object[] references = new Object[types.length + 1];
        for (int i = 0; i < types.length; i++)
            pass(types[i], arguments[i], bits, references, i);
        try {
            Reflection.invoke(owner, index, receiver, bits, references);
        } catch (Throwable e) {
            throw new InvocationTargetException(e);
        }
        return Reflection.box(resultType, bits[0], references[0]);
    }

    private Class<?>[] parameters() {
        if (parameters == null) {
            Class<?>[] types = new Class<?>[ getParameterCount() ];
            for (int i = 0; i < types.length; i++)
                types[i] = Reflection.methodType(owner, index, i);
            parameters = types;
        }
        return parameters;
    }
}
