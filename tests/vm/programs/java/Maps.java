import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;

/** Drives the maps and sets with random operations. The digests cover the order of iteration. */
public class Maps extends Show {
    enum Day { MON, TUE, WED, THU }

    public static void main(String[] args) {
        List<IntFunction<Long>> keys = List.of(i
                -> (long) i * 7919,
                i -> (long) i << 32 | i & 0xff0, i -> (long) i * 64, i -> (long) i << 32 | i);
        for (IntFunction<Long> key : keys) {
            exercise(new HashMap<>(), key);
            exercise(new HashMap<>(3, 2f), key);
        }
        exercise(new LinkedHashMap<>(), keys.get(1));
        exercise(new LinkedHashMap<>(4, 0.75f, true), keys.get(0));
        exercise(new TreeMap<>(), keys.get(0));
        navigate();
        views();
        specialMaps();
    }

    static void exercise(Map<Long, Integer> map, IntFunction<Long> keys) {
        Random random = new Random(4);
        long digest = 0;
        for (int i = 0; i < scaled(10_000); i++) {
            digest = 31 * digest
                    + Objects.hashCode(change(map, random.nextInt(i / 1000 % 3 == 2 ? 14 : 9),
                            keys.apply(random.nextInt(300)), i));
            if (i % 10 == 0)
                for (long key : map.keySet())
                    digest = 31 * digest + key;
        }
        show(digest, map.size(), map.hashCode(), new HashMap<>(map).toString().hashCode(),
                new HashSet<>(map.keySet()).toString().hashCode());
    }

    static Object change(Map<Long, Integer> map, int operation, Long key, int value) {
        switch (operation) {
            case 0:
                return map.put(key, value);
            case 1:
                return map.putIfAbsent(key, value);
            case 2:
                return map.computeIfAbsent(key, absent -> value);
            case 3:
                return map.merge(key, value, (a, b) -> a % 3 == 0 ? null : a + b);
            case 4:
                return map.compute(key, (same, old) -> old == null ? value : null);
            case 5:
                return map.getOrDefault(key, -1);
            case 6:
                return map.computeIfPresent(key, (same, old) -> old + 1);
            case 7:
                return map.values().removeIf(old -> old % 499 == value % 499);
            default:
                return map.remove(key);
        }
    }

    static void navigate() {
        TreeMap<Integer, String> map = new TreeMap<>();
        for (int i = 0; i < 50; i += 5)
            map.put(i, "v" + i);
        for (NavigableMap<Integer, String> view :
                List.of(map, map.descendingMap(), map.subMap(10, false, 35, true),
                        map.descendingMap().headMap(20, true).tailMap(40, false),
                        map.headMap(0, false))) {
            show(view, view.size(), view.firstEntry(), view.lastEntry(), view.descendingKeySet());
            for (int key : new int[] {-1, 10, 22, 35, 99})
                show(view.lowerKey(key), view.floorKey(key), view.ceilingEntry(key),
                        view.higherKey(key), view.get(key));
        }
        attempt(() -> map.headMap(10).put(10, ""));
        attempt(() -> map.subMap(2, 1));
        attempt(() -> map.headMap(10).tailMap(20));
        attempt(() -> map.headMap(0).firstKey());
        refused(() -> map.put(null, ""));
        refused(() -> new TreeSet<>().add(new Object()));
        map.subMap(10, 30).clear();
        show(map.pollFirstEntry(), map.navigableKeySet().pollLast(), map.clone());
        TreeSet<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Collections.addAll(set, "b", "A", "B", "d", "C");
        show(set.headSet("c"), set.tailSet("b", false).descendingSet(), set.ceiling("bb"),
                set.first(), new TreeSet<>(set).contains("a"));
    }

    static void views() {
        Map<String, Integer> map = new HashMap<>();
        for (String word : "the quick brown fox jumps over the lazy dog again and again".split(" "))
            map.merge(word, 1, Integer::sum);
        map.put(null, null);
        show(map, map.containsValue(null), map.entrySet().contains(Map.entry("the", 2)));
        map.keySet().retainAll(Arrays.asList("the", "fox", "dog", "and"));
        map.entrySet().iterator().next().setValue(9);
        map.replaceAll((key, value) -> value * 2);
        show(map, map.equals(new TreeMap<>(map)), map.replace("fox", 2, 3), map.remove("dog", 7));
        refused(() -> map.forEach((key, value) -> map.remove(key)));
        refused(() -> map.computeIfAbsent("x", key -> map.put("y", 1)));
        refused(() -> Collections.unmodifiableMap(map).entrySet().iterator().next().setValue(1));
        refused(() -> Map.of(1, 2).put(3, 4));
        attempt(() -> Map.of(1, 2, 1, 3));
        show(new TreeMap<>(Map.of("b", 1, "a", 2)),
                Set.of(1, 2).equals(new LinkedHashSet<>(List.of(2, 1))));
    }

    @SuppressWarnings("serial")
    static void specialMaps() {
        Map<Integer, Integer> cache = new LinkedHashMap<>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 3;
            }
        };
        for (int key : new int[] {1, 2, 3, 1, 4, 3, 5})
            cache.merge(key, 1, Integer::sum);
        EnumMap<Day, Integer> days = new EnumMap<>(Day.class);
        days.put(Day.THU, 4);
        days.put(Day.MON, null);
        Map<String, Integer> identities = new IdentityHashMap<>();
        identities.put("a", 1);
        identities.put(new String("a"), 2);
        Properties properties = new Properties();
        properties.setProperty("k", "v");
        show(cache, days, days.containsKey(Day.MON), days.get("other"),
                EnumSet.complementOf(EnumSet.of(Day.TUE)), EnumSet.range(Day.TUE, Day.WED),
                identities.size(), identities.get("a"), new Properties(properties).getProperty("k"),
                properties);
    }
}
