package rtvm.internal;

import java.io.IOException;
import java.util.Objects;

/** System calls. Those that return a number fail by returning minus errno. */
public final class Posix {
    // For open.
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int CREATE = 4;
    public static final int TRUNCATE = 8;
    public static final int APPEND = 16;
    public static final int EXCLUSIVE = 32;
    public static final int PRIVATE = 64;
    // For makeDirectory.
    public static final int SHARED_FOLDER = 0777;
    public static final int PRIVATE_FOLDER = 0700;
    // The indexes of what stat fills in, and their number.
    public static final int MODE = 0;
    public static final int SIZE = 1;
    public static final int MODIFIED_MILLIS = 2;
    public static final int STAT_LENGTH = 3;
    // Linux's numbers.
    public static final int ENOENT = 2;
    public static final int EACCES = 13;
    public static final int EEXIST = 17;
    public static final int ENOTEMPTY = 39;
    public static final int S_IFMT = 0170000;
    public static final int S_IFDIR = 0040000;
    public static final int S_IFREG = 0100000;
    public static final int R_OK = 4;
    public static final int W_OK = 2;
    public static final int X_OK = 1;

    private Posix() {}

    /** Refuses a directory. */
    public static native int open(String path, int flags);

    public static native int close(int file);
    // The caller has checked the range. Either may move fewer bytes than asked for.
    public static native int read(int file, byte[] bytes, int offset, int length);

    public static native int write(int file, byte[] bytes, int offset, int length);

    public static native int available(int file);

    public static native int stat(String path, boolean followLinks, long[] result);

    public static native int access(String path, int mode);

    public static native int makeDirectory(String path, int mode);

    public static native int remove(String path);

    public static native int rename(String from, String to);

    /** The names in a directory, each followed by a slash; null if it cannot be read. */
    public static native String list(String path);

    /** Null if the path does not lead to a file. */
    public static native String realPath(String path);

    /** An entry NAME=VALUE, or null past the last one. */
    public static native String environmentEntry(int index);

    public static native String errorText(int errno);

    public static int check(int result) throws IOException {
        if (result < 0)
            throw new IOException(errorText(-result));
        return result;
    }

    public static void writeAll(int file, byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int done = 0; done < length;)
            done += check(write(file, bytes, offset + done, length - done));
    }
}
