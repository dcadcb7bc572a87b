package java.util.stream;

import java.util.Iterator;

/** What all streams share. A parallel stream runs in order, on the calling thread. */
public interface BaseStream<T, S extends BaseStream<T, S>> extends AutoCloseable {
    Iterator<T> iterator();

    boolean isParallel();

    S sequential();

    S parallel();

    S unordered();

    S onClose(Runnable handler);

    void close();
}
