package java.util;

/**
 * A search tree over one long chain of a HashMap, so that keys whose hashes collide cost O(log n)
 * if they are Comparable. As in the JDK, a new node follows its parent in the chain, and the root
 * leads the chain.
 */
final class ChainIndex<K, V> extends RedBlackTree<K, HashMap.Node<K, V>> {
    private Link<K, V> head;

    ChainIndex(HashMap.Node<K, V> chain) {
        Link<K, V> last = null;
        for (HashMap.Node<K, V> node = chain; node != null;) {
            HashMap.Node<K, V> next = node.next;
            Link<K, V> link = new Link<>(node);
            insert(link);
            spliceAfter(last, link);
            last = link;
            node = next;
        }
        leadWithRoot();
    }

    HashMap.Node<K, V> chain() { return head == null ? null : head.value; }

    HashMap.Node<K, V> find(int hash, Object key) {
        Link<K, V> link = search(root, hash, key);
        return link == null ? null : link.value;
    }

    void add(HashMap.Node<K, V> node) {
        Link<K, V> link = new Link<>(node);
        spliceAfter(insert(link), link);
        leadWithRoot();
    }

    /** Returns false if the chain is now too short for an index. */
    boolean remove(HashMap.Node<K, V> node, boolean mayReorder) {
        Link<K, V> link = search(root, node.hash, node.key);
        unsplice(link);
        if (head == null
                || mayReorder
                        && (root.right == null || root.left == null || root.left.left == null))
            return false;
        detach(link);
        if (mayReorder)
            leadWithRoot();
        return true;
    }

    /** By hash, then by natural order. Zero if neither tells the keys apart. */
    private static int compare(int hash, Object key, HashMap.Node<?, ?> node) {
        if (hash != node.hash)
            return hash < node.hash ? -1 : 1;
        if (!(key instanceof Comparable) || node.key == null
                || key.getClass() != node.key.getClass())
            return 0;
        try {
            return NaturalOrder.compare(null, key, node.key);
        } catch (ClassCastException e) {
            // The class compares itself with some other type.
            return 0;
        }
    }

    private static int breakTie(Object a, Object b) {
        int byClass = a == null || b == null
                ? Boolean.compare(a != null, b != null)
                : a.getClass().getName().compareTo(b.getClass().getName());
        return byClass != 0
                ? byClass
                : Integer.compare(System.identityHashCode(a), System.identityHashCode(b));
    }

    private Link<K, V> search(Vertex<K, HashMap.Node<K, V>> start, int hash, Object key) {
        for (Vertex<K, HashMap.Node<K, V>> at = start; at != null;) {
            if (at.value.matches(hash, key))
                return (Link<K, V>) at;
            int order = compare(hash, key, at.value);
            Link<K, V> onTheRight = order == 0 ? search(at.right, hash, key) : null;
            if (onTheRight != null)
                return onTheRight;
            at = order > 0 ? at.right : at.left;
        }
        return null;
    }

    /** Returns the parent under which the link went, before the tree was balanced. */
    private Link<K, V> insert(Link<K, V> link) {
        HashMap.Node<K, V> node = link.value;
        Vertex<K, HashMap.Node<K, V>> parent = null;
        int order = 0;
        for (Vertex<K, HashMap.Node<K, V>> at = root; at != null;
                at = order > 0 ? at.right : at.left) {
            parent = at;
            order = compare(node.hash, node.key, at.value);
            if (order == 0)
                order = breakTie(node.key, at.key);
        }
        attach(link, parent, order <= 0);
        return (Link<K, V>) parent;
    }

    private void leadWithRoot() {
        Link<K, V> top = (Link<K, V>) root;
        unsplice(top);
        spliceAfter(null, top);
    }

    private void spliceAfter(Link<K, V> previous, Link<K, V> link) {
        join(link, previous == null ? head : previous.after);
        join(previous, link);
    }

    private void unsplice(Link<K, V> link) { join(link.before, link.after); }

    private void join(Link<K, V> first, Link<K, V> second) {
        if (second != null)
            second.before = first;
        if (first == null) {
            head = second;
        } else {
            first.after = second;
            first.value.next = second == null ? null : second.value;
        }
    }

    private static final class Link<K, V> extends Vertex<K, HashMap.Node<K, V>> {
        Link<K, V> before;
        Link<K, V> after;

        Link(HashMap.Node<K, V> node) { super(node.key, node); }
    }
}
