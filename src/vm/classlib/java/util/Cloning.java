package java.util;

/** Calls Object.clone for a class that is known to be Cloneable. */
final class Cloning {
    private Cloning() {}

    @SuppressWarnings("unchecked")
    static <T> T shallow(SuperClone clone) {
        try {
            return (T) clone.call();
        } catch (CloneNotSupportedException e) {
            throw new InternalError(e);
        }
    }

    interface SuperClone {
        Object call() throws CloneNotSupportedException;
    }
}
