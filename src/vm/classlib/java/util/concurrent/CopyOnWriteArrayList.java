package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A list that every change replaces with a copy, so that readers need no lock. */
public class CopyOnWriteArrayList<E>
        extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private volatile List<E> current;

    public CopyOnWriteArrayList() { current = new ArrayList<>(); }

    public CopyOnWriteArrayList(Collection<? extends E> initial) {
        current = new ArrayList<>(initial);
    }

    public CopyOnWriteArrayList(E[] initial) { this(Arrays.asList(initial)); }

    public int size() { return current.size(); }

    public E get(int index) { return current.get(index); }

    public Iterator<E> iterator() { return listIterator(0); }

    public ListIterator<E> listIterator(int index) {
        return Collections.unmodifiableList(current).listIterator(index);
    }

    public E set(int index, E element) { return change(copy -> copy.set(index, element)); }

    public boolean add(E element) { return change(copy -> copy.add(element)); }

    public void add(int index, E element) { addAll(index, Collections.singletonList(element)); }

    public boolean addIfAbsent(E element) {
        return change(copy -> !copy.contains(element) && copy.add(element));
    }

    public boolean addAll(Collection<? extends E> added) {
        return change(copy -> copy.addAll(added));
    }

    public boolean addAll(int index, Collection<? extends E> added) {
        return change(copy -> copy.addAll(index, added));
    }

    public E remove(int index) { return change(copy -> copy.remove(index)); }

    public boolean remove(Object element) { return change(copy -> copy.remove(element)); }

    public boolean removeIf(Predicate<? super E> condition) {
        return change(copy -> copy.removeIf(condition));
    }

    public void sort(Comparator<? super E> order) { alter(copy -> copy.sort(order)); }

    public void replaceAll(UnaryOperator<E> operator) { alter(copy -> copy.replaceAll(operator)); }

    public void clear() { alter(List::clear); }

    public Object clone() { return new CopyOnWriteArrayList<>(current); }

    private void alter(Consumer<List<E>> action) {
        change(copy -> {
            action.accept(copy);
            return null;
        });
    }

    private synchronized<R> R change(Function<List<E>, R> action) {
        List<E> copy = new ArrayList<>(current);
        R result = action.apply(copy);
        current = copy;
        return result;
    }
}
