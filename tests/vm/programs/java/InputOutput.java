import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.PushbackReader;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Stream;

/**
 * Standard input, readers, writers and files. It works in the current folder, and leaves it empty.
 */
public class InputOutput extends Show {
    public static void main(String[] args) throws IOException {
        scan(new Scanner(System.in));
        readers();
        binary();
        files();
        paths();
        show((Object) args);
    }

    static void scan(Scanner in) {
        show(in.nextInt(), in.nextLong(), in.hasNextInt(), in.nextDouble(), in.nextLine(),
                in.nextLine());
        attempt(in::nextInt);
        show(in.next(), in.nextBoolean());
        while (in.hasNextLine())
            show(in.nextLine());
        attempt(in::next);
        attempt(in::nextLine);
        show(new Scanner("a, b,,c").useDelimiter(",\\s*").tokens().toList(),
                new Scanner("all\nof it").useDelimiter("\\A").next(),
                new Scanner("xyz").useDelimiter("").tokens().toList());
        attempt(() -> new Scanner("3000000000").nextInt());
        Scanner mixed = new Scanner("id=17;\r\nnext");
        show(mixed.findInLine("\\d+"), mixed.findInLine("x"), mixed.skip(";\\R").next());
    }

    static void readers() throws IOException {
        BufferedReader lines = new BufferedReader(new StringReader("one\r\ntwo\rthree\n\nlast"), 4);
        show(lines.readLine(), (char) lines.read());
        lines.mark(20);
        show(lines.readLine(), lines.readLine());
        lines.reset();
        show(lines.lines().toList(), lines.readLine());
        lines.close();
        attempt(lines::readLine);
        PushbackReader back = new PushbackReader(new StringReader("bc"));
        CharArrayWriter copy = new CharArrayWriter();
        back.unread(back.read() - 1);
        attempt(() -> back.transferTo(copy));
        show(copy, copy.size());
        StreamTokenizer tokens =
                new StreamTokenizer(new StringReader("x1 = -2.5 + 'a b' / comment\n7"));
        while (tokens.nextToken() != StreamTokenizer.TT_EOF)
            show(tokens.ttype, tokens.sval, tokens.nval, tokens.lineno());
        PrintWriter out = new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)));
        out.print(1.5f);
        out.append('c').printf("%3d", 4).println(new char[] {'\u00e9'});
        show("not flushed yet");
        out.flush();
    }

    static void binary() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes, 3))) {
            out.writeInt(-2);
            out.writeDouble(0.1);
            out.writeUTF("\0\u20ac");
            out.writeShort(70_000);
        }
        DataInputStream in = new DataInputStream(
                new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray()), 2));
        in.mark(12);
        show(bytes.toByteArray(), in.readLong());
        in.reset();
        show(in.readInt(), in.readDouble(), in.readUTF().hashCode(), in.readShort(), in.read());
        attempt(in::readByte);
    }

    static void files() throws IOException {
        File file = new File("folder/inner", "text.txt");
        String text = "\u20ac\ud83d\ude00x".repeat(5000);
        attempt(() -> new FileReader(file));
        show(file.getParentFile().mkdirs(), file.exists());
        attempt(() -> new FileInputStream("folder"));
        try (Writer out = new FileWriter(file)) {
            out.write(text);
        }
        try (PrintStream out = new PrintStream(new FileOutputStream(file, true))) {
            out.println();
            out.print(42);
        }
        try (BufferedReader in = new BufferedReader(new FileReader(file))) {
            show(in.readLine().equals(text), in.readLine(), file.length(), file.isFile(),
                    file.getName(), file.getParentFile().list());
        }
        Path path = Path.of("folder", "notes");
        Files.write(path, List.of("a", "b"));
        Files.writeString(path, "c", StandardOpenOption.APPEND);
        Path copy = Files.move(
                Files.copy(path, path.resolveSibling("copy")), path.resolveSibling("moved"));
        show(Files.readAllLines(copy), Files.size(path), Files.isDirectory(path.getParent()));
        attempt(() -> Files.createFile(path));
        attempt(() -> Files.readString(Path.of("absent")));
        refused(() -> Files.delete(path.getParent()));
        try (Stream<Path> all = Files.walk(path.getParent())) {
            for (Path each : all.sorted(Comparator.reverseOrder()).toList())
                show(each, Files.deleteIfExists(each));
        }
    }

    static void paths() {
        for (String name : List.of("", "/", "a", "/a//b/", "../a/./b/../c")) {
            Path path = Paths.get(name);
            show(path, path.getParent(), path.getFileName(), path.getNameCount(), path.normalize(),
                    path.resolve("x"), path.startsWith("/a"), path.endsWith("b"),
                    new File(name).getParent());
        }
        show(Path.of("a/b").relativize(Path.of("a/c/d")));
    }
}
