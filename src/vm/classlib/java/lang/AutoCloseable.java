package java.lang;

/** A resource of the try statement. */
public interface AutoCloseable {
    void close() throws Exception;
}
