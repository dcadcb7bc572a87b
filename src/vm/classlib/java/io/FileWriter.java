package java.io;

import java.nio.charset.Charset;

/** Writes the characters of a file. */
public class FileWriter extends OutputStreamWriter {
    public FileWriter(String path) throws IOException { this(path, false); }

    public FileWriter(File path) throws IOException { this(path, false); }

    public FileWriter(FileDescriptor file) { super(new FileOutputStream(file)); }

    public FileWriter(String path, boolean append) throws IOException {
        super(new FileOutputStream(path, append));
    }

    public FileWriter(File path, boolean append) throws IOException {
        super(new FileOutputStream(path, append));
    }

    public FileWriter(String path, Charset charset) throws IOException {
        this(path, charset, false);
    }

    public FileWriter(File path, Charset charset) throws IOException { this(path, charset, false); }

    public FileWriter(String path, Charset charset, boolean append) throws IOException {
        super(new FileOutputStream(path, append), charset);
    }

    public FileWriter(File path, Charset charset, boolean append) throws IOException {
        super(new FileOutputStream(path, append), charset);
    }
}
