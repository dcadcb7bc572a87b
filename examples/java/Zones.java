import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import rtvm.Timing;

/**
 * Adds its own zones to rtvm's reports. Compile it with the class library on javac's class path,
 * and run it with -XX:+PrintRuntimeTimes -XX:RuntimeTimesFormat=tree.
 */
public final class Zones {
    private static final Timing.Timer FILL = Timing.timer("app.fill");
    private static final Timing.Timer SORT = Timing.timer("app.sort");

    private Zones() {}

    public static void main(String[] args) {
        System.out.println(Timing.time("three rounds", () -> {
            for (int round = 0; round < 3; round++)
                fillAndSort(new Random(round));
        }));
    }

    @SuppressWarnings("try")
    private static void fillAndSort(Random random) {
        List<Integer> numbers = new ArrayList<>();
        try (Timing.Zone zone = FILL.open()) {
            for (int i = 0; i < 100_000; i++)
                numbers.add(random.nextInt());
        }
        try (Timing.Zone zone = SORT.open()) {
            numbers.sort(null);
        }
    }
}
