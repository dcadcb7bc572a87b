package java.nio;

/** A write would pass the buffer's limit. */
public class BufferOverflowException extends RuntimeException {
    public BufferOverflowException() {}
}
