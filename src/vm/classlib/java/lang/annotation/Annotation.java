package java.lang.annotation;

/**
 * The supertype of annotation interfaces, so that they can be loaded. Reflection does not read
 * annotations.
 */
public interface Annotation {
    Class<? extends Annotation> annotationType();
}
