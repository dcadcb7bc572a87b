package java.lang;

import java.io.InputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Members;
import java.lang.reflect.Method;
import rtvm.internal.Reflection;

/** The mirror of a type. The VM makes instances without running a constructor. */
public final class Class<T> implements Serializable {
    private static final int ANNOTATION = 0x2000;
    private static final int ENUM = 0x4000;
    private static final int SYNTHETIC = 0x1000;

    /** Set by the VM: the address of its own record of this type. */
    private long vmClass;

    /** Set by the VM: the defining loader, or null for the bootstrap loader. */
    private ClassLoader classLoader;
    private String name;
    private T[] enumConstants;

    private Class() {}

    public static Class<?> forName(String name) throws ClassNotFoundException {
        return forName(name, true, callerLoader());
    }

    public static Class<?> forName(String name, boolean initialize, ClassLoader loader)
            throws ClassNotFoundException {
        Class<?> found = name.indexOf('/') < 0 ? forName0(name, initialize, loader) : null;
        if (found == null)
            throw new ClassNotFoundException(name);
        return found;
    }

    public native boolean isInstance(Object object);

    public native boolean isAssignableFrom(Class<?> other);

    public native boolean isInterface();

    public native boolean isArray();

    public native boolean isPrimitive();

    public native Class<? super T> getSuperclass();

    public native Class<?>[] getInterfaces();

    public native Class<?> getComponentType();

    public native int getModifiers();

    public native Class<?> getDeclaringClass();

    public String getName() {
        if (name == null)
            name = getName0();
        return name;
    }

    public ClassLoader getClassLoader() { return classLoader; }

    public Class<?> componentType() { return getComponentType(); }

    public Class<?> arrayType() { return Array.newInstance(this, 0).getClass(); }

    public boolean isAnnotation() { return (getModifiers() & ANNOTATION) != 0; }

    public boolean isSynthetic() { return (getModifiers() & SYNTHETIC) != 0; }

    public boolean isEnum() {
        return (getModifiers() & ENUM) != 0 && getSuperclass() == Enum.class;
    }

    public boolean isRecord() { return getSuperclass() == Record.class; }

    public boolean isAnonymousClass() { return "".equals(innerName()); }

    public boolean isMemberClass() { return getDeclaringClass() != null; }

    public boolean isLocalClass() {
        return innerName() != null && !isAnonymousClass() && !isMemberClass();
    }

    /** Called by the initialiser of every class that has an assert statement. */
    public native boolean desiredAssertionStatus();

    public String getSimpleName() {
        if (isArray())
            return getComponentType().getSimpleName().concat("[]");
        String inner = innerName();
        return inner != null ? inner : getName().substring(getName().lastIndexOf('.') + 1);
    }

    public String getTypeName() {
        return isArray() ? getComponentType().getTypeName().concat("[]") : getName();
    }

    public String getCanonicalName() {
        if (!isArray() && innerName() == null)
            return getName();
        Class<?> outer = isArray() ? getComponentType() : getDeclaringClass();
        String prefix = outer == null ? null : outer.getCanonicalName();
        if (prefix == null)
            return null;
        return isArray() ? prefix + "[]" : prefix + "." + innerName();
    }

    public String getPackageName() {
        if (isArray())
            return getComponentType().getPackageName();
        return isPrimitive() ? "java.lang"
                             : getName().substring(0, Math.max(0, getName().lastIndexOf('.')));
    }

    public String toString() {
        return isPrimitive() ? getName()
                             : (isInterface() ? "interface " : "class ").concat(getName());
    }

    @SuppressWarnings("unchecked")
    public T cast(Object object) {
        if (object != null && !isInstance(object))
            throw new ClassCastException(
                    "Cannot cast " + object.getClass().getName() + " to " + getName());
        return (T) object;
    }

    @SuppressWarnings("unchecked")
    public <U> Class<? extends U> asSubclass(Class<U> base) {
        if (!base.isAssignableFrom(this))
            throw new ClassCastException(toString());
        return (Class<? extends U>) this;
    }

    public T[] getEnumConstants() { return isEnum() ? sharedEnumConstants().clone() : null; }

    public InputStream getResourceAsStream(String resource) {
        String folder = getPackageName().isEmpty() ? "" : getPackageName().replace('.', '/') + "/";
        ClassLoader loader = classLoader != null ? classLoader : ClassLoader.getSystemClassLoader();
        return loader.getResourceAsStream(
                resource.startsWith("/") ? resource.substring(1) : folder + resource);
    }

    public T newInstance() throws InstantiationException, IllegalAccessException {
        try {
            return getDeclaredConstructor().newInstance();
        } catch (NoSuchMethodException e) {
            throw(InstantiationException) new InstantiationException(getName()).initCause(e);
        } catch (InvocationTargetException e) {
            throw Reflection.<RuntimeException>rethrow(e.getCause());
        }
    }

    public Constructor<?>[] getDeclaredConstructors() { return Members.constructors(this, false); }

    public Constructor<?>[] getConstructors() { return Members.constructors(this, true); }

    public Constructor<T> getDeclaredConstructor(Class<?>... parameters)
            throws NoSuchMethodException {
        return Members.constructor(this, false, parameters);
    }

    public Constructor<T> getConstructor(Class<?>... parameters) throws NoSuchMethodException {
        return Members.constructor(this, true, parameters);
    }

    public Method[] getDeclaredMethods() { return Members.methods(this, false); }

    public Method[] getMethods() { return Members.methods(this, true); }

    public Method getDeclaredMethod(String method, Class<?>... parameters)
            throws NoSuchMethodException {
        return Members.method(this, false, method, parameters);
    }

    public Method getMethod(String method, Class<?>... parameters) throws NoSuchMethodException {
        return Members.method(this, true, method, parameters);
    }

    public Field[] getDeclaredFields() { return Members.fields(this, false); }

    public Field[] getFields() { return Members.fields(this, true); }

    public Field getDeclaredField(String field) throws NoSuchFieldException {
        return Members.field(this, false, field);
    }

    public Field getField(String field) throws NoSuchFieldException {
        return Members.field(this, true, field);
    }

    @SuppressWarnings("unchecked")
    T[] sharedEnumConstants() {
        try {
            if (enumConstants == null)
                enumConstants = (T[]) getDeclaredMethod("values").invoke(null);
            return enumConstants;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(getName() + " is not an enum class", e);
        }
    }

    /** The mirror of "int", "void" and so on. */
    static native Class<?> getPrimitiveClass(String name);

    /**
     * Takes a dotted name or an array's name. Returns null, or throws, if there is no such class.
     */
    static native Class<?> forName0(String name, boolean initialize, ClassLoader loader)
            throws ClassNotFoundException;

    /** The loader of the nearest caller outside this class. */
    private static native ClassLoader callerLoader();

    private native String getName0();

    /** The name in the InnerClasses attribute: empty if anonymous, null for a top-level class. */
    private native String innerName();
}
