package java.util;

import java.io.Serializable;

/** Accepted wherever the JDK takes a locale. All of them format and change case as English does. */
public final class Locale implements Cloneable, Serializable {
    public static final Locale ROOT = new Locale("");
    public static final Locale ENGLISH = new Locale("en");
    public static final Locale US = new Locale("en", "US");
    public static final Locale UK = new Locale("en", "GB");
    private final String language;
    private final String country;

    private Locale(String language) { this(language, ""); }

    private Locale(String language, String country) {
        this.language = language;
        this.country = country;
    }

    public static Locale getDefault() { return US; }

    public static void setDefault(Locale locale) { Objects.requireNonNull(locale); }

    public String getLanguage() { return language; }

    public String getCountry() { return country; }

    public String toString() { return country.isEmpty() ? language : language + "_" + country; }
}
