package dev.parley.benchmarks.container;

import com.google.gson.Gson;
import dev.parley.benchmarks.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * The console in a server that the harness has started, and the one user who may enter it.
 *
 * @param address ends in a slash
 */
public record ConsoleSite(String address, String user, String password) {
    private static final String FILE = "console.json";

    /** Gives the server's commands that deploy it, and notes the site in the server's directory. */
    static List<String> prepare(Path directory, int port) throws IOException {
        ConsoleSite site = new ConsoleSite(
                "http://" + Programs.LOOPBACK + ":" + port + "/parley-console/",
                "operator",
                UUID.randomUUID().toString());
        Files.writeString(directory.resolve(FILE), new Gson().toJson(site));
        Path password =
                Files.writeString(directory.resolve("password.txt"), "AS_ADMIN_USERPASSWORD=" + site.password());
        Path war =
                Files.copy(commandLine().resolveSibling("parley-console.war"), directory.resolve("parley-console.war"));
        return List.of(
                "create-file-user --groups=parley-operator --passwordfile=" + password + " " + site.user(),
                "deploy " + war);
    }

    /** That of the server in this directory. */
    public static ConsoleSite in(Path directory) throws IOException {
        return new Gson().fromJson(Files.readString(directory.resolve(FILE)), ConsoleSite.class);
    }

    /** The packaged {@code parley.jar}. */
    public static Path commandLine() throws IOException {
        return PayaraMicro.built("../../cli/target/parley.jar");
    }
}
