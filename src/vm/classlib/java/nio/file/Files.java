package java.nio.file;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rtvm.internal.Posix;

/** Reads, writes, lists and removes files. */
public final class Files {
    private static final Charset UTF_8 = StandardCharsets.UTF_8;

    private Files() {}

    public static InputStream newInputStream(Path path, OpenOption... options) throws IOException {
        check(path, Posix.access(path.toString(), Posix.R_OK));
        return new FileInputStream(path.toFile());
    }

    public static OutputStream newOutputStream(Path path, OpenOption... options)
            throws IOException {
        return new OpenFile(
                check(path, Posix.open(path.toString(), writeFlags(Arrays.asList(options)))));
    }

    public static BufferedReader newBufferedReader(Path path) throws IOException {
        return newBufferedReader(path, UTF_8);
    }

    public static BufferedReader newBufferedReader(Path path, Charset charset) throws IOException {
        return new BufferedReader(new InputStreamReader(newInputStream(path), charset));
    }

    public static BufferedWriter newBufferedWriter(Path path, OpenOption... options)
            throws IOException {
        return newBufferedWriter(path, UTF_8, options);
    }

    public static BufferedWriter newBufferedWriter(
            Path path, Charset charset, OpenOption... options) throws IOException {
        return new BufferedWriter(new OutputStreamWriter(newOutputStream(path, options), charset));
    }

    public static byte[] readAllBytes(Path path) throws IOException {
        try (InputStream in = newInputStream(path)) {
            return in.readAllBytes();
        }
    }

    public static String readString(Path path) throws IOException {
        return readString(path, UTF_8);
    }

    public static String readString(Path path, Charset charset) throws IOException {
        return new String(readAllBytes(path), charset);
    }

    public static List<String> readAllLines(Path path) throws IOException {
        return readAllLines(path, UTF_8);
    }

    public static List<String> readAllLines(Path path, Charset charset) throws IOException {
        return readString(path, charset).lines().collect(Collectors.toList());
    }

    public static Stream<String> lines(Path path) throws IOException { return lines(path, UTF_8); }

    public static Stream<String> lines(Path path, Charset charset) throws IOException {
        BufferedReader reader = newBufferedReader(path, charset);
        return reader.lines().onClose(() -> {
            try {
                reader.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    public static Path write(Path path, byte[] bytes, OpenOption... options) throws IOException {
        try (OutputStream out = newOutputStream(path, options)) {
            out.write(bytes);
        }
        return path;
    }

    public static Path write(Path path, Iterable<? extends CharSequence> lines,
            OpenOption... options) throws IOException {
        return write(path, lines, UTF_8, options);
    }

    public static Path write(Path path, Iterable<? extends CharSequence> lines, Charset charset,
            OpenOption... options) throws IOException {
        try (Writer out = newBufferedWriter(path, charset, options)) {
            for (CharSequence line : lines)
                out.append(line).append('\n');
        }
        return path;
    }

    public static Path writeString(Path path, CharSequence text, OpenOption... options)
            throws IOException {
        return writeString(path, text, UTF_8, options);
    }

    public static Path writeString(Path path, CharSequence text, Charset charset,
            OpenOption... options) throws IOException {
        return write(path, text.toString().getBytes(charset), options);
    }

    public static boolean exists(Path path, LinkOption... options) {
        return type(path, options) != 0;
    }

    public static boolean notExists(Path path, LinkOption... options) {
        return !exists(path, options);
    }

    public static boolean isDirectory(Path path, LinkOption... options) {
        return type(path, options) == Posix.S_IFDIR;
    }

    public static boolean isRegularFile(Path path, LinkOption... options) {
        return type(path, options) == Posix.S_IFREG;
    }

    public static boolean isReadable(Path path) { return path.toFile().canRead(); }

    public static boolean isWritable(Path path) { return path.toFile().canWrite(); }

    public static long size(Path path) throws IOException {
        long[] facts = new long[Posix.STAT_LENGTH];
        check(path, Posix.stat(path.toString(), true, facts));
        return facts[Posix.SIZE];
    }

    public static Path createFile(Path path, FileAttribute<?>... attributes) throws IOException {
        return write(path, new byte[0], StandardOpenOption.CREATE_NEW);
    }

    public static Path createDirectory(Path path, FileAttribute<?>... attributes)
            throws IOException {
        check(path, Posix.makeDirectory(path.toString(), Posix.SHARED_FOLDER));
        return path;
    }

    public static Path createDirectories(Path path, FileAttribute<?>... attributes)
            throws IOException {
        if (isDirectory(path))
            return path;
        if (path.getParent() != null)
            createDirectories(path.getParent());
        return createDirectory(path);
    }

    public static Path createTempFile(String prefix, String suffix, FileAttribute<?>... attributes)
            throws IOException {
        return createTempFile(tempFolder(), prefix, suffix);
    }

    public static Path createTempFile(Path folder, String prefix, String suffix,
            FileAttribute<?>... attributes) throws IOException {
        Path path = randomName(folder, prefix, Objects.toString(suffix, ".tmp"));
        Posix.close(check(path,
                Posix.open(path.toString(),
                        Posix.WRITE | Posix.CREATE | Posix.EXCLUSIVE | Posix.PRIVATE)));
        return path;
    }

    public static Path createTempDirectory(String prefix, FileAttribute<?>... attributes)
            throws IOException {
        return createTempDirectory(tempFolder(), prefix);
    }

    public static Path createTempDirectory(
            Path folder, String prefix, FileAttribute<?>... attributes) throws IOException {
        Path path = randomName(folder, prefix, "");
        check(path, Posix.makeDirectory(path.toString(), Posix.PRIVATE_FOLDER));
        return path;
    }

    public static void delete(Path path) throws IOException {
        check(path, Posix.remove(path.toString()));
    }

    public static boolean deleteIfExists(Path path) throws IOException {
        int result = Posix.remove(path.toString());
        return result != -Posix.ENOENT && check(path, result) == 0;
    }

    public static long copy(Path source, OutputStream out) throws IOException {
        try (InputStream in = newInputStream(source)) {
            return in.transferTo(out);
        }
    }

    public static long copy(InputStream in, Path target, CopyOption... options) throws IOException {
        if (Arrays.asList(options).contains(StandardCopyOption.REPLACE_EXISTING))
            deleteIfExists(target);
        try (OutputStream out = newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
            return in.transferTo(out);
        }
    }

    public static Path copy(Path source, Path target, CopyOption... options) throws IOException {
        if (isDirectory(source))
            return createDirectory(target);
        try (InputStream in = newInputStream(source)) {
            copy(in, target, options);
        }
        return target;
    }

    public static Path move(Path source, Path target, CopyOption... options) throws IOException {
        if (options.length == 0 && exists(target))
            throw new FileAlreadyExistsException(target.toString());
        check(source, Posix.rename(source.toString(), target.toString()));
        return target;
    }

    public static Stream<Path> list(Path folder) throws IOException {
        String[] names = folder.toRealPath().toFile().list();
        if (names != null)
            return Arrays.stream(names).map(folder::resolve);
        throw isDirectory(folder) ? new AccessDeniedException(folder.toString())
                                  : new NotDirectoryException(folder.toString());
    }

    public static Stream<Path> walk(Path start, FileVisitOption... options) throws IOException {
        return walk(start, Integer.MAX_VALUE, options);
    }

    public static Stream<Path> walk(Path start, int depth, FileVisitOption... options)
            throws IOException {
        if (!exists(start, LinkOption.NOFOLLOW_LINKS))
            throw new NoSuchFileException(start.toString());
        List<Path> found = new ArrayList<>(List.of(start));
        if (depth > 0
                && (options.length > 0 ? isDirectory(start)
                                       : isDirectory(start, LinkOption.NOFOLLOW_LINKS)))
            for (Path child : list(start).toList())
                found.addAll(walk(child, depth - 1, options).toList());
        return found.stream();
    }

    private static Path tempFolder() { return Path.of(System.getProperty("java.io.tmpdir")); }

    private static Path randomName(Path folder, String prefix, String suffix) {
        return folder.resolve(Objects.toString(prefix, "")
                + Long.toUnsignedString(ThreadLocalRandom.current().nextLong()) + suffix);
    }

    private static long type(Path path, LinkOption[] options) {
        long[] facts = new long[Posix.STAT_LENGTH];
        Posix.stat(path.toString().isEmpty() ? "." : path.toString(), options.length == 0, facts);
        return facts[Posix.MODE] & Posix.S_IFMT;
    }

    private static int writeFlags(List<OpenOption> options) {
        int flags = options.isEmpty() ? Posix.CREATE | Posix.TRUNCATE : 0;
        flags |= options.contains(StandardOpenOption.APPEND) ? Posix.APPEND : 0;
        flags |= options.contains(StandardOpenOption.TRUNCATE_EXISTING) ? Posix.TRUNCATE : 0;
        flags |= options.contains(StandardOpenOption.CREATE) ? Posix.CREATE : 0;
        flags |= options.contains(StandardOpenOption.CREATE_NEW) ? Posix.CREATE | Posix.EXCLUSIVE
                                                                 : 0;
        return flags | Posix.WRITE;
    }

    private static int check(Path path, int result) throws IOException {
        if (result >= 0)
            return result;
        switch (-result) {
            case Posix.ENOENT:
                throw new NoSuchFileException(path.toString());
            case Posix.EACCES:
                throw new AccessDeniedException(path.toString());
            case Posix.EEXIST:
                throw new FileAlreadyExistsException(path.toString());
            case Posix.ENOTEMPTY:
                throw new DirectoryNotEmptyException(path.toString());
            default:
                throw new FileSystemException(path.toString(), null, Posix.errorText(-result));
        }
    }

    /**
     * A stream on a descriptor that was opened with flags which FileOutputStream does not offer.
     */
    private static final class OpenFile extends OutputStream {
        private int file;

        OpenFile(int file) { this.file = file; }

        public void write(int b) throws IOException { write(new byte[] {(byte) b}); }

        public void write(byte[] bytes, int offset, int length) throws IOException {
            Posix.writeAll(file, bytes, offset, length);
        }

        public synchronized void close() throws IOException {
            int old = file;
            file = -1;
            if (old >= 0)
                Posix.check(Posix.close(old));
        }
    }
}
