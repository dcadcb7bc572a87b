package java.util.concurrent;

import java.util.Map;

/** A map whose compound updates are atomic. */
public interface ConcurrentMap<K, V> extends Map<K, V> {}
