package java.time.temporal;

/** A point in time. Here only an Instant is one. */
public interface Temporal {}
