package java.lang;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** Loads the application's classes from the class path. */
final class AppClassLoader extends ClassLoader {
    AppClassLoader() { super("app", null); }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes =
                isBinaryName(name) ? readResource(name.replace('.', '/').concat(".class")) : null;
        if (bytes == null)
            throw new ClassNotFoundException(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        byte[] bytes = readResource(name);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    /** The first file of this name in the folders and archives of the class path, or null. */
    private static native byte[] readResource(String name);
}
