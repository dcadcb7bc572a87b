/**
 * An operating system in the manner of Richards' benchmark: tasks of fixed priority pass packets.
 * It measures virtual calls, field accesses and unpredictable branches.
 */
public final class Scheduler {
    private static final int DEVICES = 3;

    private Task highest;
    private Task current;
    private long sends;
    private long waits;

    private static final class Packet {
        final int[] data = new int[4];
        Packet next;
        Task sender;
        boolean isWork;
        int position;
    }

    private static final class Queue {
        private Packet head;
        private Packet tail;

        boolean isEmpty() {
            return head == null;
        }

        void add(Packet packet) {
            packet.next = null;
            if (head == null) {
                head = packet;
            } else {
                tail.next = packet;
            }
            tail = packet;
        }

        Packet take() {
            Packet packet = head;
            if (packet != null) {
                head = packet.next;
            }
            return packet;
        }
    }

    /** Each task outranks those made before it. */
    private abstract class Task {
        final Queue inbox = new Queue();
        final Task lower = highest;
        final int priority = lower == null ? 0 : lower.priority + 1;
        boolean held;
        boolean waiting;

        Task() {
            highest = this;
        }

        /** Returns the task to consider next, or null to stop the machine. */
        abstract Task step(Packet packet);

        final Task send(Packet packet, Task target) {
            sends++;
            packet.sender = this;
            target.inbox.add(packet);
            return target.priority > priority ? target : this;
        }

        final Task await() {
            waits++;
            waiting = true;
            return this;
        }
    }

    private final class Clock extends Task {
        final Task[] devices = new Task[DEVICES];
        int ticksLeft;
        int noise = 1;

        @Override
        Task step(Packet packet) {
            if (--ticksLeft < 0) {
                return null;
            }
            noise = (noise >>> 1) ^ (-(noise & 1) & 0xB400);
            Task device = devices[noise % DEVICES];
            device.held = false;
            return device;
        }
    }

    private final class Worker extends Task {
        final Task[] drivers = new Task[DEVICES];
        int turn;

        @Override
        Task step(Packet packet) {
            if (packet == null) {
                return await();
            }
            turn++;
            packet.position = 0;
            for (int i = 0; i < packet.data.length; i++) {
                packet.data[i] = 'a' + (turn + i) % 26;
            }
            return send(packet, drivers[turn % DEVICES]);
        }
    }

    private final class Driver extends Task {
        final Queue jobs = new Queue();
        final Queue buffers = new Queue();
        Task device;
        Packet job;

        @Override
        Task step(Packet packet) {
            if (packet != null) {
                (packet.isWork ? jobs : buffers).add(packet);
            }
            if (job == null) {
                job = jobs.take();
            }
            if (job != null && job.position == job.data.length) {
                Packet done = job;
                job = null;
                return send(done, done.sender);
            }
            if (job == null || buffers.isEmpty()) {
                return await();
            }
            Packet buffer = buffers.take();
            buffer.data[0] = job.data[job.position++];
            return send(buffer, device);
        }
    }

    private final class Device extends Task {
        Packet busyWith;
        int checksum;

        @Override
        Task step(Packet packet) {
            if (busyWith != null) {
                Packet done = busyWith;
                busyWith = null;
                checksum = checksum * 31 + done.data[0];
                return send(done, done.sender);
            }
            if (packet == null) {
                return await();
            }
            busyWith = packet;
            held = true;
            return lower;
        }
    }

    private static void supply(Task task, int count, boolean isWork) {
        for (int i = 0; i < count; i++) {
            Packet packet = new Packet();
            packet.isWork = isWork;
            task.inbox.add(packet);
        }
    }

    private void dispatch() {
        current = highest;
        while (current != null) {
            if (current.held || current.waiting && current.inbox.isEmpty()) {
                current = current.lower;
            } else {
                Packet packet = current.waiting ? current.inbox.take() : null;
                current.waiting = false;
                current = current.step(packet);
            }
        }
    }

    private void run(int ticks) {
        Clock clock = new Clock();
        clock.ticksLeft = ticks;
        Worker worker = new Worker();
        supply(worker, 4, true);
        for (int i = 0; i < DEVICES; i++) {
            Driver driver = new Driver();
            supply(driver, 3, false);
            driver.device = new Device();
            worker.drivers[i] = driver;
            clock.devices[i] = driver.device;
        }
        dispatch();
        System.out.println(sends + " sends, " + waits + " waits");
        for (Task device : clock.devices) {
            System.out.println(((Device) device).checksum);
        }
    }

    public static void main(String[] args) {
        new Scheduler().run(30_000 * Integer.parseInt(args[0]));
    }
}
