package dev.parley.impl.rules;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerConnection;
import dev.parley.ErrorNumbers;
import dev.parley.Send;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A store stops at a batch of 1 GiB, so what many commits have piled up must not be written again in one. */
class BatchSizesTest extends BrokerFixture {
    private static final Send BULKY = Send.of(DEFAULT, "x").withHeader("h", "v".repeat(16_000));
    private static final int COUNT = 1_500;

    /** A sixth of the headers of all the messages. */
    private static final long SMALL_BATCH = 4_000_000;

    @Test
    void delayedPublishesThatAreDueTogetherGoInParts() {
        int subscribers = 10;
        sql("CREATE TOPIC news");
        for (int number = 0; number < subscribers; number++) {
            sql(
                    "CREATE SERVICE s%1$d ON QUEUE BillingQueue ([DEFAULT]); CREATE SUBSCRIPTION s%1$d ON TOPIC news TO SERVICE 's%1$d'"
                            .formatted(number));
        }
        for (int number = 0; number < COUNT / subscribers; number++) {
            broker.publish("news", BULKY.after(ofSeconds(1)));
        }
        advance(ofSeconds(1));
        assertThat(views().queue(BILLING).depth()).isEqualTo(COUNT);
        assertThat(store.largestBatch()).isLessThan(SMALL_BATCH);
    }

    @Test
    void anEndedCarriersMessagesBecomeDeadLettersInParts() {
        holdOnACarrier();
        side(endpoints().get(0).handle()).end();
        eventually(() -> store.deadLettersPut() == COUNT);
        assertThat(store.mostUnawaited()).as("the commit's part and one more").isLessThan(SMALL_BATCH * 5 / 4);
        assertAllBecomeDeadLettersInParts();
    }

    @Test
    void aFailedCarrierIsEmptiedInPartsAcrossARestart() {
        holdOnACarrier();
        sql("ALTER DATABASE parley SET ERROR_BROKER_CONVERSATIONS");
        assertThat(store.largestBatch()).isLessThan(SMALL_BATCH);
        restart();
        assertAllBecomeDeadLettersInParts();
    }

    @Test
    void theHeadersOfAbandonedMessagesCountTowardsTheTransactionThatEndsTheirDialog() {
        UUID shop = begin();
        pileUp(tx -> tx.conversation(shop).send(BULKY));
        limits.maxTransactionBytes = SMALL_BATCH;
        restart();
        refused(ErrorNumbers.TRANSACTION_TOO_LARGE, () -> side(far(shop)).end());
    }

    private void holdOnACarrier() {
        turnOff(BILLING);
        pileUp(tx -> tx.sendOneWay(DIALOG, BULKY));
        restart();
    }

    private void pileUp(Consumer<BrokerConnection> send) {
        BrokerConnection tx = transaction();
        for (int number = 0; number < COUNT; number++) {
            send.accept(tx);
        }
        tx.commit();
    }

    private void assertAllBecomeDeadLettersInParts() {
        broker.sendOneWay(DIALOG, Send.of(DEFAULT, "later"));
        advance(Duration.ZERO);
        eventually(() -> held().size() == 1);
        assertThat(deadLetters()).hasSize(COUNT);
        assertThat(store.largestBatch()).isLessThan(SMALL_BATCH);
        turnOn(BILLING);
        assertThat(receive(BILLING)).containsExactly("later");
        assertThat(endpoints()).isEmpty();
    }
}
