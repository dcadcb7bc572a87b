import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Writes a text, then counts its words. It measures strings, concatenation, boxing and maps. */
public final class Words {
    private static final String[] SYLLABLES = {"ka", "lo", "min", "tra", "su", "ver", "do", "pli"};

    private static String text(int seed) {
        StringBuilder text = new StringBuilder();
        int random = seed;
        for (int word = 0; word < 8000; word++) {
            random = random * 1_664_525 + 1_013_904_223;
            for (int bits = random >>> 21; bits != 0; bits >>>= 3) {
                text.append(SYLLABLES[bits & 7]);
            }
            text.append(' ');
        }
        return text.toString();
    }

    private static Map<String, Integer> count(String text) {
        Map<String, Integer> counts = new HashMap<>();
        int start = 0;
        for (int end = text.indexOf(' '); end >= 0; end = text.indexOf(' ', start)) {
            String word = text.substring(start, end);
            Integer seen = counts.get(word);
            counts.put(word, seen == null ? 1 : seen + 1);
            start = end + 1;
        }
        return counts;
    }

    public static void main(String[] args) {
        int checksum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Map<String, Integer> sorted = new TreeMap<>(count(text(round)));
            for (Map.Entry<String, Integer> entry : sorted.entrySet()) {
                checksum = checksum * 31 + (entry.getKey() + "=" + entry.getValue()).hashCode();
            }
        }
        System.out.println(checksum);
    }
}
