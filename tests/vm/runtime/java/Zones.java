import rtvm.Timing;

/** Opens zones of its own, and times a block. */
public class Zones {
    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            try (Timing.Zone zone = Timing.zone("app.step")) {
                System.gc();
            }
        }
        System.out.println(Timing.time("block", () -> Work.churn(1000)));
    }
}
