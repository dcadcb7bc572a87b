package rtvm.internal;

import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;

/** A POSIX path. */
public final class FilePath implements Path {
    private final String text;

    public FilePath(String text) { this.text = tidy(text); }

    /** Drops doubled slashes and a trailing one. */
    public static String tidy(String path) {
        String text = path;
        while (text.contains("//"))
            text = text.replace("//", "/");
        return text.length() > 1 && text.endsWith("/") ? text.substring(0, text.length() - 1)
                                                       : text;
    }

    public boolean isAbsolute() { return text.startsWith("/"); }

    public Path getRoot() { return isAbsolute() ? new FilePath("/") : null; }

    public Path getFileName() {
        return text.equals("/") ? null : new FilePath(text.substring(text.lastIndexOf('/') + 1));
    }

    public Path getParent() {
        int slash = text.lastIndexOf('/');
        return slash < 0 || text.equals("/") ? null : new FilePath(text.substring(0, slash + 1));
    }

    public int getNameCount() { return text.isEmpty() ? 1 : names(this).size(); }

    public Path getName(int index) { return subpath(index, index + 1); }

    public Path subpath(int begin, int end) {
        if (begin < 0 || end <= begin || end > getNameCount())
            throw new IllegalArgumentException();
        return text.isEmpty() ? this : join("", names(this).subList(begin, end));
    }

    public boolean startsWith(Path other) {
        return (text + "/").startsWith(other + "/") && !other.toString().isEmpty()
                || other.equals(getRoot()) || equals(other);
    }

    public boolean endsWith(Path other) { return equals(other) || text.endsWith("/" + other); }

    public Path normalize() {
        LinkedList<String> kept = new LinkedList<>();
        for (String name : names(this)) {
            if (name.equals("..") && !kept.isEmpty() && !kept.getLast().equals(".."))
                kept.removeLast();
            else if (!name.equals(".") && !(name.equals("..") && isAbsolute()))
                kept.add(name);
        }
        return join(isAbsolute() ? "/" : "", kept);
    }

    public Path resolve(Path other) {
        return other.isAbsolute() ? other : Path.of(text, other.toString());
    }

    public Path relativize(Path other) {
        if (isAbsolute() != other.isAbsolute())
            throw new IllegalArgumentException("'other' is different type of Path");
        List<String> from = names(normalize());
        List<String> to = names(other.normalize());
        int shared = 0;
        while (shared < Math.min(from.size(), to.size()) && from.get(shared).equals(to.get(shared)))
            shared++;
        return join("../".repeat(from.size() - shared), to.subList(shared, to.size()));
    }

    public Path toAbsolutePath() {
        return new FilePath(System.getProperty("user.dir")).resolve(this);
    }

    public Path toRealPath(LinkOption... options) throws IOException {
        String real = Posix.realPath(toAbsolutePath().toString());
        if (real == null)
            throw new NoSuchFileException(text);
        return options.length == 0 ? new FilePath(real) : toAbsolutePath().normalize();
    }

    public int compareTo(Path other) { return text.compareTo(other.toString()); }

    public boolean equals(Object other) {
        return other instanceof FilePath && text.equals(((FilePath) other).text);
    }

    public int hashCode() { return text.hashCode(); }

    public String toString() { return text; }

    private static List<String> names(Path path) {
        List<String> names = new ArrayList<>(Arrays.asList(path.toString().split("/")));
        names.remove("");
        return names;
    }

    private static Path join(String prefix, List<String> names) {
        return new FilePath(prefix + String.join("/", names));
    }
}
