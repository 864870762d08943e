package dev.parley.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Message;
import dev.parley.Send;
import dev.parley.admin.Totals;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A listener that never ends a dialog leaks nothing, however many messages and keys there are. */
@Timeout(300)
class OneWayVolumeTest {

    private static final int BATCH = 2_000;
    private static final int KEYS = 100_000;

    @TempDir
    Path directory;

    @Test
    void aMillionOneWaySendsLeaveNoEndpoints() throws InterruptedException {
        AtomicLong sum = new AtomicLong();

        sendAndDrain(1_000_000, OneWayVolumeTest::numbered, message -> sum.addAndGet(Long.parseLong(message.text())));

        assertThat(sum).hasValue(999_999L * 1_000_000 / 2);
    }

    @Test
    void keyedSendsOverAHundredThousandKeysStayInOrderAndLeaveNoEndpoints() throws InterruptedException {
        Map<String, String> rounds = new ConcurrentHashMap<>();

        sendAndDrain(
                3 * KEYS,
                number -> numbered(number / KEYS).withKey("customer " + number % KEYS),
                message -> rounds.merge(message.key().orElseThrow(), message.text(), String::concat));

        assertThat(rounds).hasSize(KEYS);
        assertThat(Set.copyOf(rounds.values())).containsExactly("012");
    }

    private void sendAndDrain(int count, IntFunction<Send> messages, Consumer<Message> bean)
            throws InterruptedException {
        try (EmbeddedBroker broker =
                        EmbeddedBroker.in(directory).withoutControlSocket().open();
                BrokerConnection shop = broker.connect()) {
            broker.administration().definitions().apply("shop", """
                    CREATE QUEUE Orders;
                    CREATE SERVICE shop ON QUEUE Orders;
                    CREATE SERVICE billing ON QUEUE Orders ([DEFAULT]);""");
            Semaphore backlog = new Semaphore(KEYS + BATCH);
            broker.listenInBatches("Orders", BATCH, BATCH, batch -> {
                batch.forEach(bean);
                backlog.release(batch.messages().size());
            });
            for (int sent = 0; sent < count; sent += BATCH) {
                backlog.acquire(BATCH);
                shop.begin();
                IntStream.range(sent, sent + BATCH)
                        .forEach(number -> shop.sendOneWay(Dialog.from("shop").to("billing"), messages.apply(number)));
                shop.commit();
            }

            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .untilAsserted(
                            () -> assertThat(broker.administration().views().totals())
                                    .isEqualTo(new Totals(0, 0, 0, 0, 0, 0)));
        }
    }

    private static Send numbered(int number) {
        return Send.of(Dialog.DEFAULT, Integer.toString(number));
    }
}
