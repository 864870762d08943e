package dev.parley.rar;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.embedded.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Uses each shaded library: a script file is parsed, rows are stored, XML and JSON are checked, and an Error is decoded. */
public final class XmlRoundTrip {

    private XmlRoundTrip() {}

    /** Returns the good message's text, and the code of the Error that the bad one caused. */
    public static List<String> run(Path directory) throws IOException {
        Path script = Files.writeString(directory.resolve("shop.sql"), """
                CREATE MESSAGE TYPE Invoice VALIDATION = WELL_FORMED_XML;
                CREATE MESSAGE TYPE Note VALIDATION = WELL_FORMED_JSON;
                CREATE CONTRACT Invoicing (Invoice SENT BY INITIATOR, Note SENT BY INITIATOR);
                CREATE QUEUE Replies;
                CREATE QUEUE Orders;
                CREATE SERVICE shop ON QUEUE Replies;
                CREATE SERVICE billing ON QUEUE Orders (Invoicing);
                """);
        try (EmbeddedBroker broker = EmbeddedBroker.in(directory.resolve("data"))
                        .definitions(script)
                        .open();
                BrokerConnection connection = broker.connect()) {
            Dialog dialog = Dialog.from("shop").to("billing").onContract("Invoicing");
            connection
                    .beginDialog(dialog)
                    .send("Note", "[1.5e3, 12345678901234567890]")
                    .send("Invoice", "<order/>");
            String good = connection.receive(Receive.from("Orders")).get(1).text();
            connection.beginDialog(dialog).send("Invoice", "<order>");
            Message error = connection.receive(Receive.from("Replies")).get(0);
            return List.of(good, Integer.toString(error.error().orElseThrow().code()));
        }
    }
}
