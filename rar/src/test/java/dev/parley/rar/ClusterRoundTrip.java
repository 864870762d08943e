package dev.parley.rar;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Receive;
import dev.parley.embedded.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;

/** Runs on the archive's jars alone. */
public final class ClusterRoundTrip {
    private ClusterRoundTrip() {}

    /** Returns the text that one node sent and another received, and then the drivers that this class loader can see. */
    public static List<String> run(Path directory, String url) throws IOException {
        Path script = Files.writeString(
                directory.resolve("shop.sql"), "CREATE QUEUE Orders; CREATE SERVICE shop ON QUEUE Orders ([DEFAULT]);");
        try (EmbeddedBroker holder = EmbeddedBroker.inPostgres(url)
                        .nodeName("a")
                        .definitions(script)
                        .open();
                EmbeddedBroker other =
                        EmbeddedBroker.inPostgres(url).nodeName("b").open();
                BrokerConnection sender = other.connect();
                BrokerConnection receiver = holder.connect()) {
            sender.beginDialog(Dialog.from("shop").to("shop")).send("DEFAULT", "order");
            return Stream.concat(
                            Stream.of(receiver.receive(Receive.from("Orders"))
                                    .get(0)
                                    .text()),
                            DriverManager.drivers().map(Object::toString))
                    .toList();
        }
    }
}
