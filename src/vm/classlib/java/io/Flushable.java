package java.io;

/** A destination that may hold data back. */
public interface Flushable {
    void flush() throws IOException;
}
