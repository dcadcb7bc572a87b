package java.lang;

import java.io.InputStream;
import java.util.Objects;

/** Finds and defines classes. The VM calls loadClass(String) to resolve a name in a loader. */
public abstract class ClassLoader {
    private static ClassLoader systemLoader;

    /** Owned by the VM: the address of its own record of this loader, or 0 until it needs one. */
    private long vmLoader;
    private final ClassLoader parent;
    private final String name;

    protected ClassLoader() { this(null, getSystemClassLoader()); }

    protected ClassLoader(ClassLoader parent) { this(null, parent); }

    protected ClassLoader(String name, ClassLoader parent) {
        this.name = name;
        this.parent = parent;
    }

    /** First called by the VM, before there is a second thread. */
    public static ClassLoader getSystemClassLoader() {
        if (systemLoader == null)
            systemLoader = new AppClassLoader();
        return systemLoader;
    }

    public static ClassLoader getPlatformClassLoader() { return Platform.LOADER; }

    public static InputStream getSystemResourceAsStream(String resource) {
        return getSystemClassLoader().getResourceAsStream(resource);
    }

    public final ClassLoader getParent() { return parent; }

    public String getName() { return name; }

    public Class<?> loadClass(String className) throws ClassNotFoundException {
        return loadClass(className, false);
    }

    public InputStream getResourceAsStream(String resource) {
        return parent == null ? null : parent.getResourceAsStream(resource);
    }

    protected static boolean registerAsParallelCapable() { return true; }

    protected Class<?> loadClass(String className, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(className)) {
            Class<?> found = findLoadedClass(className);
            if (found == null)
                found = askParent(className);
            return found != null ? found : findClass(className);
        }
    }

    protected Object getClassLoadingLock(String className) { return this; }

    protected Class<?> findClass(String className) throws ClassNotFoundException {
        throw new ClassNotFoundException(className);
    }

    protected final Class<?> findSystemClass(String className) throws ClassNotFoundException {
        return getSystemClassLoader().loadClass(className);
    }

    protected final Class<?> findLoadedClass(String className) {
        return isBinaryName(className) ? findLoadedClass0(className) : null;
    }

    /** Classes are linked on first use, so there is nothing to do ahead of it. */
    protected final void resolveClass(Class<?> type) { Objects.requireNonNull(type); }

    protected final Class<?> defineClass(byte[] bytes, int offset, int length) {
        return defineClass(null, bytes, offset, length);
    }

    protected final Class<?> defineClass(String className, byte[] bytes, int offset, int length) {
        if (className != null && !isBinaryName(className))
            throw new NoClassDefFoundError("IllegalName: " + className);
        if (className != null && className.startsWith("java."))
            throw new SecurityException("Prohibited package name: "
                    + className.substring(0, className.lastIndexOf('.')));
        if (offset < 0 || length < 0 || length > bytes.length - offset)
            throw new ArrayIndexOutOfBoundsException();
        return defineClass0(className, bytes, offset, length);
    }

    protected final Class<?> defineClass(String className, byte[] bytes, int offset, int length,
            java.security.ProtectionDomain domain) {
        return defineClass(className, bytes, offset, length);
    }

    static boolean isBinaryName(String className) {
        return className.indexOf('/') < 0 && !className.startsWith("[");
    }

    private Class<?> askParent(String className) {
        if (parent == null)
            return isBinaryName(className) ? findBootstrapClass(className) : null;
        try {
            return parent.loadClass(className, false);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }
    // These take dotted names. The two that find return null if there is no such class.
    private static native Class<?> findBootstrapClass(String className);

    private native Class<?> findLoadedClass0(String className);

    /** The name is null if the caller does not know it. */
    private native Class<?> defineClass0(String className, byte[] bytes, int offset, int length);

    /** Sees the class library and nothing else. */
    private static final class Platform extends ClassLoader {
        static final ClassLoader LOADER = new Platform();

        Platform() { super("platform", null); }
    }
}
