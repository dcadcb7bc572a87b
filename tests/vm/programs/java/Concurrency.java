import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Pools, futures, locks, queues and atomics. */
public class Concurrency extends Show {
    static int guarded;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        shareState(pool);
        handOver(pool);
        futures(pool);
        stages(pool);
        slowFunctions(pool);
        pool.shutdown();
        show(pool.awaitTermination(10, TimeUnit.MINUTES), pool.isTerminated());
        refused(() -> pool.submit(() -> 1));
        show(TimeUnit.HOURS.toSeconds(2), TimeUnit.DAYS.toNanos(Long.MAX_VALUE),
                TimeUnit.MILLISECONDS.toMinutes(119_999));
    }

    static void shareState(ExecutorService pool) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        ReadWriteLock pair = new ReentrantReadWriteLock();
        AtomicLong total = new AtomicLong();
        AtomicInteger most = new AtomicInteger();
        AtomicReference<String> text = new AtomicReference<>("");
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        List<Integer> list = Collections.synchronizedList(new ArrayList<>());
        List<Integer> rounds = new CopyOnWriteArrayList<>();
        CyclicBarrier barrier = new CyclicBarrier(3, () -> rounds.add(rounds.size()));
        int[] written = {0};
        Callable<Integer> task = () -> {
            barrier.await();
            for (int i = 0; i < scaled(2000); i++) {
                lock.lock();
                guarded++;
                lock.unlock();
                pair.writeLock().lock();
                pair.readLock().lock();
                written[0]++;
                pair.writeLock().unlock();
                pair.readLock().unlock();
                total.addAndGet(i);
                most.accumulateAndGet(i, Math::max);
                counts.merge(i % 5, 1, Integer::sum);
                list.add(i);
            }
            text.updateAndGet(old -> old + "x");
            return barrier.await();
        };
        int arrivals = 0;
        for (Future<Integer> future : pool.invokeAll(List.of(task, task, task)))
            arrivals += future.get();
        show(guarded, written, total, most, text, counts, counts.keySet(), list.size(), rounds,
                arrivals, lock.isLocked());
        refused(lock::unlock);
        refused(() -> counts.put(1, null));
    }

    static void handOver(ExecutorService pool) throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        Lock lock = new ReentrantLock();
        Condition ready = lock.newCondition();
        AtomicBoolean flag = new AtomicBoolean();
        pool.submit(() -> {
            for (int i = 1; i <= 20; i++)
                queue.put(i);
            lock.lock();
            flag.set(true);
            ready.signal();
            lock.unlock();
            return null;
        });
        lock.lock();
        int sum = 0;
        for (int i = 0; i < 20; i++)
            sum += queue.take();
        while (!flag.get())
            ready.await();
        show(sum, queue.poll(1, TimeUnit.MILLISECONDS), ready.await(1, TimeUnit.MILLISECONDS),
                queue.offer(1), queue.offer(2), queue.offer(3), queue);
        lock.unlock();
    }

    static void futures(ExecutorService pool) throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        Future<?> stuck = pool.submit(() -> {
            never.await();
            return null;
        });
        refused(() -> stuck.get(1, TimeUnit.MILLISECONDS));
        show(stuck.cancel(true), stuck.isCancelled(), stuck.isDone());
        refused(stuck::get);
        Thread main = Thread.currentThread();
        pool.execute(() -> {
            never.countDown();
            LockSupport.unpark(main);
        });
        while (never.getCount() > 0)
            LockSupport.park();
        attempt(() -> pool.submit(() -> Integer.parseInt("x")).get());
        attempt(()
                        -> pool.invokeAny(
                                List.<Callable<Integer>>of(() -> Integer.parseInt("x"), () -> 2)));
    }

    /** While one key's value is computed, only a change of that key waits. */
    static void slowFunctions(ExecutorService pool) throws Exception {
        ConcurrentHashMap<Integer, String> map = new ConcurrentHashMap<>(Map.of(1, "one"));
        Callable<Object> others = () -> List.of(map.get(1), map.getOrDefault(2, "absent"),
                map.containsKey(2), map.merge(3, "+", String::concat), map.size(), map.toString());
        List<Future<String>> rival = new ArrayList<>();
        show(map.computeIfAbsent(2, key -> {
            attempt(() -> pool.submit(others).get(5, TimeUnit.MINUTES));
            rival.add(pool.submit(() -> map.computeIfAbsent(2, same -> "computed twice")));
            refused(() -> rival.get(0).get(20, TimeUnit.MILLISECONDS));
            return "two";
        }), rival.get(0).get());
        show(map.compute(2, (key, old) -> {
            attempt(() -> pool.submit(others).get(5, TimeUnit.MINUTES));
            return null;
        }));
        attempt(() -> map.computeIfAbsent(4, key -> map.computeIfAbsent(4, same -> "inner")));
        attempt(() -> map.computeIfAbsent(4, key -> "" + 1 / (key - 4)));
        map.replaceAll((key, value) -> value + key);
        show(pool.submit(() -> map.putIfAbsent(4, "free again")).get(), map);
    }

    static void stages(ExecutorService pool) {
        CompletableFuture<Integer> six =
                CompletableFuture.supplyAsync(() -> 2, pool).thenApply(i -> i * 3);
        CompletableFuture<Integer> failed = six.thenApply(i -> i / (i - 6));
        show(six.thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b)
                        .thenCompose(i -> CompletableFuture.completedFuture("is " + i))
                        .join(),
                failed.exceptionally(e -> e.getMessage().length()).join());
        attempt(failed::join);
        attempt(failed::get);
        attempt(() -> CompletableFuture.allOf(six, failed, six).join());
    }
}
