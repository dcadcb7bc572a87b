package java.io;

/** A marker only: this library has no object streams. */
public interface Serializable {}
