package java.util;

/** The forerunner of Iterator. */
public interface Enumeration<E> {
    boolean hasMoreElements();

    E nextElement();

    default Iterator<E> asIterator() { return Collections.list(this).iterator(); }
}
