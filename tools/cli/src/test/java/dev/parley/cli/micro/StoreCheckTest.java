package dev.parley.cli.micro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.cli.Main;
import dev.parley.embedded.EmbeddedBroker;
import dev.parley.impl.store.log.LogStore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreCheckTest {
    private static final Duration LONG = Duration.ofMinutes(5);

    @TempDir
    Path directory;

    private final StringWriter out = new StringWriter();

    @Test
    void itWaitsUntilTheOtherUserOfTheStoreHasGone() throws Exception {
        FutureTask<UUID> check = new FutureTask<>(() -> check(directory, Optional.empty()));
        UUID id;
        try (LogStore other = LogStore.open(directory, task -> new Thread(task).start())) {
            id = other.id();
            new Thread(check).start();
            await().until(() -> out.toString().startsWith("parley: waiting"));
            assertThat(check).isNotDone();
        }

        assertThat(check.get()).isEqualTo(id);
    }

    @Test
    void aRemoteBrokerMustAnswerAndHaveThePinnedStore() throws Exception {
        PrintWriter screen = new PrintWriter(out);
        Main.run(screen, screen, "certs", "--dir", directory.toString(), "broker=127.0.0.1", "app");
        Map<String, String> properties =
                new HashMap<>(Map.of("keyStore", directory.resolve("app.p12").toString()));
        try (EmbeddedBroker broker = EmbeddedBroker.in(directory.resolve("data"))
                .definitions(Files.writeString(directory.resolve("grants.sql"), "GRANT CONNECT SQL TO app"))
                .keyStore(directory.resolve("broker.p12"))
                .listenOn("127.0.0.1:0")
                .open()) {
            properties.put(
                    "url",
                    "parley://127.0.0.1:" + broker.listenAddress().orElseThrow().getPort());
            assertThat(StoreCheck.awaitBroker(properties, LONG, screen)).isEqualTo(broker.storeId());

            properties.put("storeId", UUID.randomUUID().toString());
            assertThatThrownBy(() -> StoreCheck.awaitBroker(properties, Duration.ZERO, screen))
                    .hasMessageContaining(broker.storeId().toString());
        }
        assertThatThrownBy(() -> StoreCheck.awaitBroker(properties, Duration.ZERO, screen))
                .hasMessageContaining("cannot be reached");
    }

    @Test
    void aMissingOrDifferentStoreIsRefusedWithoutWaiting() throws Exception {
        UUID id = check(directory.resolve("first"), Optional.empty());
        check(directory.resolve("second"), Optional.empty());

        assertThat(check(directory.resolve("first"), Optional.of(id))).isEqualTo(id);
        assertThatThrownBy(() -> check(directory.resolve("second"), Optional.of(id)))
                .hasMessageContaining("and not " + id);
        assertThatThrownBy(() -> check(directory.resolve("absent"), Optional.of(id)))
                .hasMessageContaining(id + " is missing");
        assertThat(directory.resolve("absent")).doesNotExist();
        assertThat(out.toString()).isEmpty();
    }

    private UUID check(Path store, Optional<UUID> pinnedId) throws InterruptedException {
        return StoreCheck.awaitStore(store, pinnedId, LONG, new PrintWriter(out));
    }
}
