import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Streams and collectors, including how lazily they run. */
public class Streams extends Show {
    record Person(String name, String city, int age) {}

    static final List<Person> PEOPLE =
            List.of(new Person("Ann", "Oslo", 31), new Person("Bo", "Rome", 25),
                    new Person("Cy", "Oslo", 42), new Person("Di", "Lima", 25));

    static void collect(Collector<? super Person, ?, ?> collector) {
        attempt(() -> PEOPLE.stream().collect(collector));
    }

    public static void main(String[] args) {
        show(Stream.iterate(1, i -> i + 1)
                        .peek(i -> show("saw", i))
                        .filter(i -> i % 2 == 0)
                        .flatMap(i -> Stream.of(i, -i))
                        .skip(1)
                        .limit(3)
                        .toList());
        show(Stream.of(3, 1, 3, 2)
                        .distinct()
                        .sorted(Comparator.reverseOrder())
                        .toArray(Integer[]::new),
                Stream.concat(Stream.of(1), Stream.of(2, 9, 3))
                        .dropWhile(i -> i < 2)
                        .takeWhile(i -> i != 3)
                        .reduce(Integer::sum),
                Stream.empty().findFirst(), PEOPLE.parallelStream().allMatch(p -> p.age > 20),
                PEOPLE.stream().min(Comparator.comparing(Person::age)),
                StreamSupport.stream(PEOPLE.spliterator(), false).count());
        show(IntStream.rangeClosed(1, 20).asLongStream().reduce(1, (a, b) -> a * b),
                IntStream.range(0, 5).map(i -> i * i).summaryStatistics(),
                IntStream.empty().average(), IntStream.of(3, 1, 2).sorted().toArray(),
                LongStream.rangeClosed(Long.MAX_VALUE - 1, Long.MAX_VALUE).count(),
                DoubleStream.generate(() -> 0.1).limit(10).sum(),
                DoubleStream.of(1, 2.5).summaryStatistics(),
                "hello".chars()
                        .mapToObj(c -> (char) c)
                        .map(String::valueOf)
                        .collect(Collectors.joining("-", "<", ">")),
                Arrays.stream(new int[] {4, 9}).max(),
                IntStream.iterate(1, i -> i < 100, i -> 3 * i).iterator().nextInt());
        collect(Collectors.groupingBy(
                Person::city, Collectors.mapping(Person::name, Collectors.toList())));
        collect(Collectors.groupingBy(Person::age, TreeMap::new, Collectors.counting()));
        collect(Collectors.partitioningBy(p -> p.age > 99, Collectors.averagingInt(Person::age)));
        collect(Collectors.toMap(Person::name, Person::age));
        collect(Collectors.toMap(Person::city, Person::age));
        collect(Collectors.toMap(Person::city, Person::age, Integer::sum));
        collect(Collectors.mapping(Person::city, Collectors.toSet()));
        collect(Collectors.filtering(p -> p.age > 30, Collectors.summingLong(Person::age)));
        collect(Collectors.maxBy(Comparator.comparing(Person::name)));
        collect(Collectors.teeing(Collectors.counting(), Collectors.summingDouble(Person::age),
                (count, sum) -> sum / count));
        Stream<Integer> once = Stream.of(1).onClose(() -> show("closed"));
        once.forEach(Show::show);
        attempt(once::count);
        once.close();
    }
}
