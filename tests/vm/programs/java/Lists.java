import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.Vector;
import java.util.stream.IntStream;

/** Drives the lists and queues with random operations, then tries their edges. */
public class Lists extends Show {
    public static void main(String[] args) {
        for (List<Integer> list :
                List.<List<Integer>>of(new ArrayList<>(), new LinkedList<>(), new Vector<>())) {
            exercise(list);
            misuse(list);
        }
        exerciseDeque(new ArrayDeque<>());
        exerciseDeque(new LinkedList<>());
        heaps();
        algorithms();
        arrays();
        bits();
    }

    static void exercise(List<Integer> list) {
        Random random = new Random(1);
        long digest = 0;
        for (int i = 0; i < scaled(5000); i++) {
            list.add(random.nextInt(50));
            int at = random.nextInt(list.size());
            Integer value = random.nextInt(50);
            digest = 31 * digest + Objects.hashCode(change(list, random.nextInt(10), at, value))
                    + list.hashCode();
        }
        show(digest, list);
    }

    static Object change(List<Integer> list, int operation, int at, Integer value) {
        switch (operation) {
            case 0:
                return list.addAll(at, List.of(value, 1));
            case 1:
                return list.remove(at);
            case 2:
                return list.remove(value);
            case 3:
                return list.set(at, value);
            case 4:
                return list.indexOf(value) + list.lastIndexOf(value);
            case 5:
                return list.removeIf(element -> element % 17 == value);
            case 6:
                list.subList(at, Math.min(list.size(), at + 4)).clear();
                return null;
            case 7:
                list.subList(0, at).sort(null);
                return null;
            case 8:
                return list.subList(at, list.size()).add(value);
            default:
                ListIterator<Integer> it = list.listIterator(at);
                it.add(value);
                it.next();
                it.remove();
                it.set(it.hasPrevious() ? it.previous() + 1 : 0);
                return it.nextIndex();
        }
    }

    static void misuse(List<Integer> list) {
        list.clear();
        Collections.addAll(list, 1, 2, 3);
        refused(() -> list.get(3));
        refused(() -> list.add(4, 0));
        refused(() -> list.iterator().remove());
        refused(() -> list.subList(2, 1));
        refused(() -> {
            for (Integer element : list)
                list.add(element);
        });
        show(list.equals(Arrays.asList(1, 2, 3, 1)), list.toArray(new Integer[5]),
                list.toArray(Integer[]::new), list.retainAll(Set.of(1, 3)), list);
    }

    static void exerciseDeque(Deque<Integer> deque) {
        Random random = new Random(2);
        long digest = 0;
        for (int i = 0; i < scaled(5000); i++) {
            int value = random.nextInt(30);
            int operation = random.nextInt(7);
            Object result = operation < 2 ? deque.offerFirst(value)
                    : operation < 4       ? deque.offerLast(value)
                    : operation == 4      ? (Object) deque.pollFirst()
                    : operation == 5      ? (Object) deque.pollLast()
                    : value % 2 == 0      ? deque.removeLastOccurrence(value)
                                          : deque.remove(value);
            digest = 31 * digest + Objects.hash(result, deque.peekFirst(), deque.peekLast());
        }
        show(digest, deque.toString().hashCode(), deque.descendingIterator().next());
        deque.clear();
        attempt(deque::pop);
        attempt(deque::getLast);
        attempt(deque::peek);
    }

    static void heaps() {
        PriorityQueue<Integer> heap = new PriorityQueue<>(List.of(9, 4, 7, 1, 8, 2, 6, 3, 3));
        show(heap);
        heap.addAll(List.of(5, 0));
        show(heap.remove(8), heap.poll(), heap);
        heap.removeIf(i -> i % 3 == 0);
        show(heap);
        Stack<String> stack = new Stack<>();
        stack.push("a");
        stack.push("b");
        show(stack.search("a"), stack.pop(), stack.peek(), stack.pop(), stack.empty());
        attempt(stack::pop);
        attempt(() -> new ArrayList<>().get(0));
        attempt(() -> new LinkedList<>().get(0));
        attempt(() -> new ArrayList<>().add(null));
    }

    static void algorithms() {
        List<Integer> list = new ArrayList<>(IntStream.range(0, 30).boxed().toList());
        Collections.shuffle(list, new Random(5));
        show(list);
        Collections.rotate(list, -4);
        Collections.reverse(list);
        Collections.swap(list, 0, 1);
        list.sort(Comparator.comparing(i -> i % 4));
        show(list, Collections.max(list), Collections.min(list, Collections.reverseOrder()),
                Collections.frequency(list, 3), Collections.binarySearch(List.of(1, 3, 5), 4),
                Collections.nCopies(2, "x"), Collections.disjoint(list, Set.of(-1)),
                Collections.indexOfSubList(list, list.subList(4, 6)));
        for (List<Integer> fixed :
                List.<List<Integer>>of(List.of(2, 1), Collections.unmodifiableList(list),
                        Arrays.asList(2, 1), Collections.emptyList())) {
            refused(() -> fixed.add(1));
            refused(() -> fixed.set(0, 1));
        }
        refused(() -> List.of(1, null));
        refused(() -> List.of(1).remove("absent"));
        attempt(() -> Set.of(1, 1));
        attempt(() -> Optional.empty().get());
        show(Optional.of("a").map(String::length).filter(i -> i > 0),
                Optional.ofNullable(null).or(() -> Optional.of(2)), OptionalInt.of(3),
                OptionalDouble.empty());
    }

    static void arrays() {
        Random random = new Random(9);
        for (int spread : new int[] {2, 1000, Integer.MAX_VALUE}) {
            int[] ints = new int[scaled(30_000)];
            for (int i = 0; i < ints.length; i++)
                ints[i] = random.nextInt(spread);
            Arrays.sort(ints, 1, ints.length);
            show(Arrays.hashCode(ints));
        }
        double[] doubles = {0.0, Double.NaN, -0.0, -1, 1 / 0.0, 3};
        Arrays.sort(doubles);
        char[] chars = "sorting".toCharArray();
        Arrays.sort(chars);
        Object[] cycle = {1, new int[] {2}, null};
        show(Arrays.deepHashCode(cycle),
                Arrays.deepEquals(cycle, new Object[] {1, new int[] {2}, null}));
        cycle[2] = cycle;
        show(doubles, chars, cycle, Arrays.binarySearch(doubles, 0.0),
                Arrays.copyOfRange(chars, 5, 7), Arrays.copyOf(new String[] {"a"}, 2),
                Arrays.equals(doubles, doubles.clone()),
                Arrays.compare(new int[] {1, 2}, new int[] {1}),
                Arrays.mismatch(new long[] {1, 2}, new long[] {1, 3}));
        attempt(() -> Arrays.copyOfRange(chars, 3, 2));
        refused(() -> Arrays.fill(chars, 0, 9, 'x'));
        refused(() -> Arrays.sort(new Object[] {1, "a"}));
    }

    static void bits() {
        BitSet a = new BitSet();
        BitSet b = new BitSet(10);
        a.set(3);
        a.set(60, 70);
        a.flip(64);
        a.set(200);
        b.set(62, 128);
        b.clear(66, 500);
        show(a, b, a.cardinality(), a.length(), a.nextClearBit(60), a.previousSetBit(199),
                a.get(61, 66), a.hashCode(), a.intersects(b), a.toLongArray(),
                BitSet.valueOf(a.toByteArray()));
        a.xor(b);
        show(a);
        a.and(b);
        show(a, a.equals(a.clone()));
        attempt(() -> a.get(-1));
    }
}
