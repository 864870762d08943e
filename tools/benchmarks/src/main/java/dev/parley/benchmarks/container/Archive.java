package dev.parley.benchmarks.container;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A WAR, a RAR or a jar that is being written. */
final class Archive implements AutoCloseable {
    private final ZipOutputStream out;

    Archive(Path file) throws IOException {
        out = new ZipOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(file)));
        out.setLevel(Deflater.NO_COMPRESSION);
    }

    /** The jar or the folder that a class was loaded from. */
    static Path home(Class<?> type) {
        return Path.of(java.net.URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    void add(String name, String text) throws IOException {
        out.putNextEntry(new ZipEntry(name));
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }

    void add(String name, Path file) throws IOException {
        out.putNextEntry(new ZipEntry(name));
        Files.copy(file, out);
    }

    /** Adds the classes and resources of one of the benchmarks' packages, and of those below it. */
    void addPackage(String prefix, String packageName) throws IOException {
        Path home = home(Archive.class);
        try (FileSystem jar = Files.isDirectory(home) ? null : FileSystems.newFileSystem(home)) {
            Path root = jar == null ? home : jar.getPath("/");
            try (Stream<Path> files = Files.walk(root.resolve(packageName.replace('.', '/')))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    add(prefix + root.relativize(file).toString().replace(File.separatorChar, '/'), file);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
