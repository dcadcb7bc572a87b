package java.util;

/** A table of strings, with another to fall back on. */
public class Properties extends Hashtable<Object, Object> {
    protected volatile Properties defaults;

    public Properties() {}

    public Properties(Properties defaults) { this.defaults = defaults; }

    public String getProperty(String key) {
        Object value = get(key);
        if (value instanceof String)
            return (String) value;
        return defaults == null ? null : defaults.getProperty(key);
    }

    public String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value != null ? value : fallback;
    }

    public Object setProperty(String key, String value) { return put(key, value); }

    public synchronized Set<String> stringPropertyNames() {
        Set<String> names = defaults == null ? new HashSet<>() : defaults.stringPropertyNames();
        for (Object key : keySet())
            if (key instanceof String && get(key) instanceof String)
                names.add((String) key);
        return names;
    }
}
