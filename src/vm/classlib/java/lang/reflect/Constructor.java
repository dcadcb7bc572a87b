package java.lang.reflect;

import rtvm.internal.Reflection;

/** A constructor that can be called by reflection. */
public final class Constructor<T> extends Executable {
    Constructor(Class<T> owner, int index) { super(owner, index); }

    public String getName() { return owner.getName(); }

    @SuppressWarnings("unchecked")
    public T newInstance(Object... arguments)
            throws InstantiationException, IllegalAccessException, InvocationTargetException {
        if (Modifier.isAbstract(owner.getModifiers()))
            throw new InstantiationException();
        if (Enum.class.isAssignableFrom(owner) || owner == Class.class)
            throw new IllegalArgumentException("Cannot reflectively create enum objects");
        Reflection.initialize(owner);
        return (T) call(null, arguments, owner);
    }

    public String toString() { return modifierPrefix(~VARARGS) + getName() + parameterList(); }
}
