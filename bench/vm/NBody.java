/** Planets around a star, by the leapfrog method. It measures floating-point arithmetic. */
public final class NBody {
    private static final double STEP = 0.001;

    private static final class Body {
        double mass;
        double x;
        double y;
        double z;
        double vx;
        double vy;
        double vz;
    }

    private static Body[] solarSystem() {
        Body[] bodies = new Body[6];
        bodies[0] = new Body();
        bodies[0].mass = 1;
        for (int i = 1; i < bodies.length; i++) {
            Body planet = new Body();
            planet.mass = 0.0002 * i;
            planet.x = (i % 2 == 0 ? 1 : -1) * i * i;
            planet.z = 0.05 * i;
            planet.vy = i / planet.x;
            bodies[i] = planet;
        }
        return bodies;
    }

    private static void advance(Body[] bodies) {
        for (int i = 0; i < bodies.length; i++) {
            Body a = bodies[i];
            for (int j = i + 1; j < bodies.length; j++) {
                Body b = bodies[j];
                double dx = b.x - a.x;
                double dy = b.y - a.y;
                double dz = b.z - a.z;
                double squared = dx * dx + dy * dy + dz * dz;
                double pull = STEP / (squared * Math.sqrt(squared));
                a.vx += dx * b.mass * pull;
                a.vy += dy * b.mass * pull;
                a.vz += dz * b.mass * pull;
                b.vx -= dx * a.mass * pull;
                b.vy -= dy * a.mass * pull;
                b.vz -= dz * a.mass * pull;
            }
        }
        for (Body body : bodies) {
            body.x += STEP * body.vx;
            body.y += STEP * body.vy;
            body.z += STEP * body.vz;
        }
    }

    public static void main(String[] args) {
        Body[] bodies = solarSystem();
        for (int step = 15_000 * Integer.parseInt(args[0]); step > 0; step--) {
            advance(bodies);
        }
        for (Body body : bodies) {
            System.out.println((long) (body.x * 1e9) + " " + (long) (body.y * 1e9));
        }
    }
}
