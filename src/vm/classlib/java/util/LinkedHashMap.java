package java.util;

/** A HashMap that iterates in the order of insertion, or of access. */
public class LinkedHashMap<K, V> extends HashMap<K, V> implements Map<K, V> {
    private boolean accessOrder;
    private LinkedNode<K, V> eldest;
    private LinkedNode<K, V> youngest;

    public LinkedHashMap() {}

    public LinkedHashMap(int capacity) { super(capacity); }

    public LinkedHashMap(int capacity, float load) { super(capacity, load); }

    public LinkedHashMap(int capacity, float load, boolean accessOrder) {
        super(capacity, load);
        this.accessOrder = accessOrder;
    }

    public LinkedHashMap(Map<? extends K, ? extends V> initial) { super(initial); }

    public V get(Object key) { return valueOr(key, null); }

    public V getOrDefault(Object key, V fallback) { return valueOr(key, fallback); }

    public void clear() {
        super.clear();
        eldest = null;
        youngest = null;
    }

    protected boolean removeEldestEntry(Map.Entry<K, V> entry) { return false; }

    Node<K, V> newNode(int hash, K key, V value) {
        return makeYoungest(new LinkedNode<>(hash, key, value));
    }

    void inserted() {
        if (removeEldestEntry(eldest))
            unlink(eldest, true);
    }

    void accessed(Node<K, V> node) {
        if (!accessOrder || node == youngest)
            return;
        removed(node);
        makeYoungest((LinkedNode<K, V>) node);
        modCount++;
    }

    void removed(Node<K, V> node) {
        LinkedNode<K, V> gone = (LinkedNode<K, V>) node;
        if (gone.older == null)
            eldest = gone.younger;
        else
            gone.older.younger = gone.younger;
        if (gone.younger == null)
            youngest = gone.older;
        else
            gone.younger.older = gone.older;
    }

    void forgetEntries() {
        super.forgetEntries();
        eldest = null;
        youngest = null;
    }

    Node<K, V> after(Node<K, V> node) {
        return node == null ? eldest : ((LinkedNode<K, V>) node).younger;
    }

    private V valueOr(Object key, V fallback) {
        Node<K, V> node = find(spread(key), key);
        if (node == null)
            return fallback;
        accessed(node);
        return node.value;
    }

    private Node<K, V> makeYoungest(LinkedNode<K, V> node) {
        node.older = youngest;
        node.younger = null;
        if (youngest == null)
            eldest = node;
        else
            youngest.younger = node;
        youngest = node;
        return node;
    }

    private static final class LinkedNode<K, V> extends Node<K, V> {
        LinkedNode<K, V> older;
        LinkedNode<K, V> younger;

        LinkedNode(int hash, K key, V value) { super(hash, key, value); }
    }
}
