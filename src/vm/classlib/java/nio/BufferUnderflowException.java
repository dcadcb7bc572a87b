package java.nio;

/** A read would pass the buffer's limit. */
public class BufferUnderflowException extends RuntimeException {
    public BufferUnderflowException() {}
}
