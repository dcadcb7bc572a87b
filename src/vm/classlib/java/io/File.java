package java.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Stack;
import rtvm.internal.FilePath;
import rtvm.internal.Posix;

/** The name of a file or directory. */
public class File implements Serializable, Comparable<File> {
    public static final char separatorChar = '/';
    public static final String separator = "/";
    public static final char pathSeparatorChar = ':';
    public static final String pathSeparator = ":";
    private final String path;

    public File(String path) { this.path = FilePath.tidy(path); }

    public File(String parent, String child) {
        this(parent == null ? child : parent + "/" + Objects.requireNonNull(child));
    }

    public File(File parent, String child) { this(parent == null ? null : parent.path, child); }

    public static File createTempFile(String prefix, String suffix) throws IOException {
        return createTempFile(prefix, suffix, null);
    }

    public static File createTempFile(String prefix, String suffix, File folder)
            throws IOException {
        return (folder == null ? Files.createTempFile(prefix, suffix)
                               : Files.createTempFile(folder.toPath(), prefix, suffix))
                .toFile();
    }

    public String getPath() { return path; }

    public String getName() { return path.substring(path.lastIndexOf('/') + 1); }

    public String getParent() { return Objects.toString(toPath().getParent(), null); }

    public File getParentFile() { return getParent() == null ? null : new File(getParent()); }

    public boolean isAbsolute() { return path.startsWith("/"); }

    public String getAbsolutePath() { return toPath().toAbsolutePath().toString(); }

    public File getAbsoluteFile() { return new File(getAbsolutePath()); }

    public String getCanonicalPath() throws IOException {
        return (exists() ? toPath().toRealPath() : toPath().toAbsolutePath().normalize())
                .toString();
    }

    public File getCanonicalFile() throws IOException { return new File(getCanonicalPath()); }

    public Path toPath() { return Path.of(path); }

    public boolean exists() { return Posix.access(path, 0) == 0; }

    public boolean canRead() { return Posix.access(path, Posix.R_OK) == 0; }

    public boolean canWrite() { return Posix.access(path, Posix.W_OK) == 0; }

    public boolean canExecute() { return Posix.access(path, Posix.X_OK) == 0; }

    public boolean isDirectory() { return (stat(Posix.MODE) & Posix.S_IFMT) == Posix.S_IFDIR; }

    public boolean isFile() { return (stat(Posix.MODE) & Posix.S_IFMT) == Posix.S_IFREG; }

    public long length() { return stat(Posix.SIZE); }

    public long lastModified() { return stat(Posix.MODIFIED_MILLIS); }

    public boolean createNewFile() throws IOException {
        int file = Posix.open(path, Posix.WRITE | Posix.CREATE | Posix.EXCLUSIVE);
        return file != -Posix.EEXIST && Posix.close(Posix.check(file)) == 0;
    }

    public boolean delete() { return Posix.remove(path) == 0; }

    public void deleteOnExit() { ExitList.FILES.add(this); }

    public boolean mkdir() { return Posix.makeDirectory(path, Posix.SHARED_FOLDER) == 0; }

    public boolean mkdirs() {
        File parent = getParentFile();
        return !exists() && (parent == null || parent.mkdirs() || parent.exists()) && mkdir();
    }

    public boolean renameTo(File target) { return Posix.rename(path, target.path) == 0; }

    public String[] list() {
        String names = Posix.list(path);
        return names == null ? null : names.isEmpty() ? new String[0] : names.split("/");
    }

    public File[] listFiles() { return listFiles((File file) -> true); }

    public File[] listFiles(FilenameFilter filter) {
        return listFiles((File file) -> filter.accept(this, file.getName()));
    }

    public File[] listFiles(FileFilter filter) {
        String[] names = list();
        return names == null ? null
                             : Arrays.stream(names)
                                       .map(name -> new File(this, name))
                                       .filter(filter::accept)
                                       .toArray(File[]::new);
    }

    public int compareTo(File other) { return path.compareTo(other.path); }

    public boolean equals(Object other) {
        return other instanceof File && path.equals(((File) other).path);
    }

    public int hashCode() { return path.hashCode() ^ 1234321; }

    public String toString() { return path; }

    private long stat(int index) {
        long[] facts = new long[Posix.STAT_LENGTH];
        Posix.stat(path, true, facts);
        return facts[index];
    }

    /** Deletes the files last to first, so that a folder goes after its contents. */
    private static final class ExitList implements Runnable {
        static final Stack<File> FILES = new Stack<>();

        static { Runtime.getRuntime().addShutdownHook(new Thread(new ExitList(), "deleteOnExit")); }

        public void run() {
            while (!FILES.isEmpty())
                FILES.pop().delete();
        }
    }
}
