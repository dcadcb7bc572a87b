package java.nio.file.attribute;

/** Exists for the signatures of Files. This library defines no attribute. */
public interface FileAttribute<T> {
    String name();

    T value();
}
