package java.lang;

/** A source of characters. Here only readers are, since there is no CharBuffer to read into. */
public interface Readable {}
