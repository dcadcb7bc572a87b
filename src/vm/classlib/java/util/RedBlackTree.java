package java.util;

/**
 * The shape and balance of a search tree. Its user compares the keys. Missing children count as
 * black.
 */
class RedBlackTree<K, V> {
    Vertex<K, V> root;
    int size;
    int modCount;

    /** The last vertex if rightmost, else the first. */
    static <K, V> Vertex<K, V> extreme(Vertex<K, V> subtree, boolean rightmost) {
        Vertex<K, V> at = subtree;
        while (at != null && at.child(!rightmost) != null)
            at = at.child(!rightmost);
        return at;
    }

    /** The successor if upwards, else the predecessor. */
    static <K, V> Vertex<K, V> neighbour(Vertex<K, V> vertex, boolean upwards) {
        if (vertex.child(!upwards) != null)
            return extreme(vertex.child(!upwards), !upwards);
        Vertex<K, V> at = vertex;
        while (at.parent != null && at == at.parent.child(!upwards))
            at = at.parent;
        return at.parent;
    }
    final void clear() {
        root = null;
        size = 0;
        modCount++;
    }

    /** Hangs a new vertex in a free place under the parent, or makes it the root. */
    final void attach(Vertex<K, V> vertex, Vertex<K, V> parent, boolean onLeft) {
        if (parent == null)
            root = vertex;
        else
            parent.adopt(onLeft, vertex);
        size++;
        modCount++;
        vertex.red = true;
        for (Vertex<K, V> at = vertex; isRed(at) && isRed(at.parent);)
            at = resolveRedPair(at);
        root.red = false;
    }

    /** Other vertices keep their identity, so an iterator may hold on to one. */
    final void detach(Vertex<K, V> vertex) {
        Vertex<K, V> leaving =
                vertex.left != null && vertex.right != null ? extreme(vertex.right, false) : vertex;
        Vertex<K, V> orphan = leaving.left != null ? leaving.left : leaving.right;
        Vertex<K, V> parent = leaving.parent == vertex ? leaving : leaving.parent;
        boolean lostBlack = !leaving.red;
        replace(leaving, orphan);
        if (leaving != vertex) {
            replace(vertex, leaving);
            leaving.adopt(true, vertex.left);
            leaving.adopt(false, vertex.right);
            leaving.red = vertex.red;
        }
        size--;
        modCount++;
        if (lostBlack)
            restoreBlackHeight(orphan, parent);
    }

    private static boolean isRed(Vertex<?, ?> vertex) { return vertex != null && vertex.red; }

    /**
     * Mends a red vertex under a red parent. Returns the vertex that may have the same fault now.
     */
    private Vertex<K, V> resolveRedPair(Vertex<K, V> vertex) {
        Vertex<K, V> parent = vertex.parent;
        Vertex<K, V> grandparent = parent.parent;
        boolean onLeft = parent == grandparent.left;
        Vertex<K, V> uncle = grandparent.child(!onLeft);
        grandparent.red = true;
        if (isRed(uncle)) {
            parent.red = false;
            uncle.red = false;
            return grandparent;
        }
        if (vertex == parent.child(!onLeft))
            rotate(parent, onLeft);
        grandparent.child(onLeft).red = false;
        rotate(grandparent, !onLeft);
        return null;
    }

    /** The paths through start, which may be a missing child, lack one black vertex. */
    private void restoreBlackHeight(Vertex<K, V> start, Vertex<K, V> startParent) {
        Vertex<K, V> at = start;
        for (Vertex<K, V> parent = startParent; at != root && !isRed(at); parent = at.parent) {
            boolean onLeft = at == parent.left;
            if (isRed(parent.child(!onLeft))) {
                parent.child(!onLeft).red = false;
                parent.red = true;
                rotate(parent, onLeft);
            }
            Vertex<K, V> sibling = parent.child(!onLeft);
            if (isRed(sibling.left) || isRed(sibling.right)) {
                borrowFromSibling(parent, onLeft);
                return;
            }
            sibling.red = true;
            at = parent;
        }
        if (at != null)
            at.red = false;
    }

    private void borrowFromSibling(Vertex<K, V> parent, boolean forLeft) {
        if (!isRed(parent.child(!forLeft).child(!forLeft)))
            rotate(parent.child(!forLeft), !forLeft);
        Vertex<K, V> sibling = parent.child(!forLeft);
        sibling.red = parent.red;
        parent.red = false;
        sibling.child(!forLeft).red = false;
        rotate(parent, forLeft);
    }

    /** Moves the vertex down to the given side. */
    private void rotate(Vertex<K, V> vertex, boolean toLeft) {
        Vertex<K, V> riser = vertex.child(!toLeft);
        replace(vertex, riser);
        vertex.adopt(!toLeft, riser.child(toLeft));
        riser.adopt(toLeft, vertex);
    }

    private void replace(Vertex<K, V> old, Vertex<K, V> successor) {
        if (old.parent != null) {
            old.parent.adopt(old == old.parent.left, successor);
            return;
        }
        root = successor;
        if (successor != null)
            successor.parent = null;
    }

    static class Vertex<K, V> extends Pair<K, V> {
        Vertex<K, V> left;
        Vertex<K, V> right;
        Vertex<K, V> parent;
        boolean red;

        Vertex(K key, V value) { super(key, value); }
        final Vertex<K, V> child(boolean onLeft) { return onLeft ? left : right; }
        final void adopt(boolean onLeft, Vertex<K, V> child) {
            if (onLeft)
                left = child;
            else
                right = child;
            if (child != null)
                child.parent = this;
        }
    }
}
