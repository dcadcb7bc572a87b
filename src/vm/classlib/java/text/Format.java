package java.text;

import java.io.Serializable;

/** Turns objects into text. Here only DecimalFormat does. */
public abstract class Format implements Serializable, Cloneable {
    Format() {}

    public final String format(Object value) { return text(value); }

    abstract String text(Object value);
}
