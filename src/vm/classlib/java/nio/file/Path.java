package java.nio.file;

import java.io.File;
import java.io.IOException;
import java.util.Iterator;
import java.util.stream.IntStream;
import rtvm.internal.FilePath;

/** The name of a file, as a sequence of components. */
public interface Path extends Comparable<Path>, Iterable<Path> {
    static Path of(String first, String... more) {
        String path = first;
        for (String part : more)
            path = path.isEmpty() ? part : path + "/" + part;
        return new FilePath(path);
    }

    boolean isAbsolute();

    Path getRoot();

    Path getFileName();

    Path getParent();

    int getNameCount();

    Path getName(int index);

    Path subpath(int begin, int end);

    boolean startsWith(Path other);

    boolean endsWith(Path other);

    Path normalize();

    Path resolve(Path other);

    Path relativize(Path other);

    Path toAbsolutePath();

    Path toRealPath(LinkOption... options) throws IOException;

    int compareTo(Path other);

    default boolean startsWith(String other) { return startsWith(of(other)); }

    default boolean endsWith(String other) { return endsWith(of(other)); }

    default Path resolve(String other) { return resolve(of(other)); }

    default Path resolveSibling(Path other) {
        return getParent() == null ? other : getParent().resolve(other);
    }

    default Path resolveSibling(String other) { return resolveSibling(of(other)); }

    default File toFile() { return new File(toString()); }

    default Iterator<Path> iterator() {
        return IntStream.range(0, getNameCount()).mapToObj(this::getName).iterator();
    }
}
