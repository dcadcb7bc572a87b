package java.io;

import rtvm.internal.Posix;

/** An open file. */
public final class FileDescriptor {
    public static final FileDescriptor in = new FileDescriptor(0);
    public static final FileDescriptor out = new FileDescriptor(1);
    public static final FileDescriptor err = new FileDescriptor(2);
    private static final int CLOSED = -1;
    private volatile int number;

    private FileDescriptor(int number) { this.number = number; }

    public boolean valid() { return number != CLOSED; }

    static FileDescriptor open(String path, int flags) throws FileNotFoundException {
        int result = Posix.open(path, flags);
        if (result < 0)
            throw new FileNotFoundException(path + " (" + Posix.errorText(-result) + ")");
        return new FileDescriptor(result);
    }

    int number() throws IOException {
        int current = number;
        if (current == CLOSED)
            throw new IOException("Stream Closed");
        return current;
    }

    /** The standard three stay open for the VM, which writes its reports to them at exit. */
    synchronized void close() throws IOException {
        int old = number;
        number = CLOSED;
        if (old > 2)
            Posix.check(Posix.close(old));
    }
}
