package java.lang.reflect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import rtvm.internal.Pipeline;
import rtvm.internal.Reflection;

/**
 * Finds the members of a class for java.lang.Class. It is public only because that is in another
 * package.
 */
public final class Members {
    private Members() {}

    public static Constructor<?>[] constructors(Class<?> owner, boolean onlyPublic) {
        return indexes(owner, true, onlyPublic)
                .filter(i -> Reflection.memberName(owner, true, i).equals("<init>"))
                .map(i -> new Constructor<>(owner, i))
                .toArray(Constructor<?>[]::new);
    }

    @SuppressWarnings("unchecked")
    public static <T> Constructor<T> constructor(Class<T> owner, boolean onlyPublic,
            Class<?>[] parameters) throws NoSuchMethodException {
        for (Constructor<?> constructor : constructors(owner, onlyPublic))
            if (constructor.takes(parameters))
                return (Constructor<T>) constructor;
        throw missing(owner, "<init>", parameters);
    }

    /** The public ones include those inherited. */
    public static Method[] methods(Class<?> owner, boolean onlyPublic) {
        Map<String, Method> bySignature = new LinkedHashMap<>();
        for (Class<?> type : searched(owner, onlyPublic))
            indexes(type, true, onlyPublic)
                    .map(i -> new Method(type, i))
                    .filter(method -> !method.getName().startsWith("<"))
                    .filter(method -> type == owner || !type.isInterface() || !method.isStatic())
                    .forEach(method -> bySignature.putIfAbsent(method.signature(), method));
        return bySignature.values().toArray(new Method[0]);
    }

    public static Method method(Class<?> owner, boolean onlyPublic, String name,
            Class<?>[] parameters) throws NoSuchMethodException {
        Method best = null;
        for (Class<?> type : searched(owner, onlyPublic))
            for (Method method :
                    indexes(type, true, onlyPublic).map(i -> new Method(type, i)).toList())
                if (method.getName().equals(name) && method.takes(parameters)
                        && (best == null || best.isBridge() && best.owner == type))
                    best = method;
        if (best == null || name.startsWith("<"))
            throw missing(owner, name, parameters);
        return best;
    }

    public static Field[] fields(Class<?> owner, boolean onlyPublic) {
        return searched(owner, onlyPublic)
                .stream()
                .flatMap(type -> indexes(type, false, onlyPublic).map(i -> new Field(type, i)))
                .toArray(Field[]::new);
    }

    public static Field field(Class<?> owner, boolean onlyPublic, String name)
            throws NoSuchFieldException {
        for (Field field : fields(owner, onlyPublic))
            if (field.getName().equals(name))
                return field;
        throw new NoSuchFieldException(name);
    }

    private static Stream<Integer> indexes(Class<?> owner, boolean methods, boolean onlyPublic) {
        return Pipeline.indexed(0, Reflection.memberCount(owner, methods), i -> i)
                .filter(i
                        -> !onlyPublic
                                || Modifier.isPublic(Reflection.memberFlags(owner, methods, i)));
    }

    /** The class alone, or followed by its superclasses and then their interfaces. */
    private static List<Class<?>> searched(Class<?> owner, boolean withSupertypes) {
        if (!withSupertypes)
            return List.of(owner);
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass())
            types.add(type);
        for (int i = 0; i < types.size(); i++)
            for (Class<?> implemented : types.get(i).getInterfaces())
                if (!types.contains(implemented))
                    types.add(implemented);
        return types;
    }

    private static NoSuchMethodException missing(
            Class<?> owner, String name, Class<?>[] parameters) {
        StringJoiner list = new StringJoiner(",", "(", ")");
        for (int i = 0; parameters != null && i < parameters.length; i++)
            list.add(parameters[i].getName());
        return new NoSuchMethodException(owner.getName() + "." + name + list);
    }
}
