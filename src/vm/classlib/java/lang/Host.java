package java.lang;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import rtvm.internal.Posix;

/** What System learns from the operating system. Kept apart so that start-up does not load it. */
final class Host {
    private static final String[] FIXED_PROPERTIES = {"java.version", "17",
            "java.specification.version", "17", "java.class.version", "61.0", "java.vendor",
            "rt-timing", "java.vm.name", "rtvm", "os.name", "Linux", "os.arch", "amd64",
            "file.separator", "/", "path.separator", ":", "line.separator", "\n", "file.encoding",
            "UTF-8", "java.io.tmpdir", "/tmp"};
    private static Map<String, String> environment;

    private Host() {}

    static Properties properties(String[] fromCommandLine) {
        Properties properties = new Properties();
        putPairs(properties, FIXED_PROPERTIES);
        properties.put("user.dir", Objects.toString(Posix.realPath("."), "/"));
        properties.put("user.home", environment().getOrDefault("HOME", "?"));
        properties.put("user.name", environment().getOrDefault("USER", "?"));
        putPairs(properties, fromCommandLine);
        return properties;
    }

    static synchronized Map<String, String> environment() {
        if (environment != null)
            return environment;
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; Posix.environmentEntry(i) != null; i++) {
            String entry = Posix.environmentEntry(i);
            int equals = entry.indexOf('=');
            if (equals > 0)
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
        environment = Collections.unmodifiableMap(variables);
        return environment;
    }

    private static void putPairs(Properties properties, String[] pairs) {
        for (int i = 0; i < pairs.length; i += 2)
            properties.put(pairs[i], pairs[i + 1]);
    }
}
