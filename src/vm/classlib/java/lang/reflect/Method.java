package java.lang.reflect;

import rtvm.internal.Reflection;

/** A method that can be called by reflection. */
public final class Method extends Executable {
    Method(Class<?> owner, int index) { super(owner, index); }

    public String getName() { return name; }

    public Class<?> getReturnType() { return Reflection.methodType(owner, index, -1); }

    public boolean isBridge() { return (flags & BRIDGE) != 0; }

    public boolean isDefault() {
        return owner.isInterface() && Modifier.isPublic(flags) && !Modifier.isAbstract(flags)
                && !isStatic();
    }

    public Object invoke(Object receiver, Object... arguments)
            throws IllegalAccessException, InvocationTargetException {
        prepare(receiver);
        return call(receiver, arguments, getReturnType());
    }

    public String toString() {
        return modifierPrefix(~(BRIDGE | VARARGS)) + (isDefault() ? "default " : "")
                + getReturnType().getTypeName() + " " + owner.getName() + "." + name
                + parameterList();
    }

    String signature() { return name + parameterList() + getReturnType().getName(); }
}
