package dev.parley.impl.rules;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.ErrorNumbers;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.Send;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

/** One-way messages that share a key. */
class KeyedSendsTest extends BrokerFixture {

    private static final Dialog FROM_BILLING = Dialog.from("billing").to("billing");

    @Test
    void aKeyIsOneGroupAndOtherKeysGoOnBesideIt() {
        sendBy("ann", "a1");
        sendBy("bob", "b1");
        sendBy("ann", "a2");

        List<Message> first = transaction().receive(Receive.from(BILLING));
        sendBy("ann", "a3");

        assertThat(labels(first)).containsExactly("a1", "a2");
        assertThat(first)
                .allMatch(it ->
                        it.key().equals(Optional.of("ann")) && it.group().equals(broker.groupOfKey("billing", "ann")));
        assertThat(receive(BILLING)).containsExactly("b1");
        assertThat(receive(BILLING)).isEmpty();
    }

    @Test
    void theGroupIsTheSameAfterItsDialogHasRetiredAndAfterARestart() {
        sendBy("ann", "1");
        UUID group = broker.receive(Receive.from(BILLING)).get(0).group();
        assertThat(endpoints()).isEmpty();
        restart();

        sendBy("ann", "2");

        assertThat(labels(broker.receive(Receive.from(BILLING).ofGroup(group)))).containsExactly("2");
        assertThat(broker.groupOfKey("shop", "ann")).isNotEqualTo(group);
    }

    @Test
    void sendersTakeNoLockAndTheOrderIsThatOfTheirCommits() {
        BrokerConnection early = transaction();
        BrokerConnection late = transaction();
        late.sendOneWay(DIALOG, keyed("ann", "sent first"));
        early.sendOneWay(DIALOG, keyed("ann", "committed first"));

        early.commit();
        late.commit();

        assertThat(receive(BILLING)).containsExactly("committed first", "sent first");
    }

    @Test
    void aSendBindsToTheDialogThatItsKeyHasAtTheCommit() throws XAException {
        sendBy("ann", "1");
        Branch branch = Branch.start(client);
        branch.connection().sendOneWay(DIALOG, keyed("ann", "2"));
        branch.prepare();
        assertThat(receive(BILLING)).containsExactly("1");
        assertThat(endpoints()).isEmpty();

        branch.commit();

        assertThat(receive(BILLING)).containsExactly("2");
    }

    @Test
    void theOrderHoldsAcrossSendersWhateverTheirPriorities() {
        sql("CREATE BROKER PRIORITY Own FOR CONVERSATION SET (REMOTE_SERVICE_NAME = 'billing', PRIORITY_LEVEL = 9)");
        sendBy("ann", "1");
        broker.sendOneWay(FROM_BILLING, keyed("ann", "2"));
        sendBy("ann", "3");
        restart();
        broker.sendOneWay(FROM_BILLING, keyed("ann", "4"));

        assertThat(receive(BILLING)).containsExactly("1", "2", "3", "4");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void heldMessagesAreNotOvertaken() {
        sendBy("ann", "1");
        turnOff(BILLING);
        sendBy("ann", "2", "3");
        restart();
        assertThat(views().transmissionQueue(ALL).rows())
                .hasSize(2)
                .allMatch(it -> it.key().equals(Optional.of("ann")));

        turnOn(BILLING);
        sendBy("ann", "4");

        assertThat(receive(BILLING)).containsExactly("1", "2", "3", "4");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void endingAfterEachMessageLosesNoneThatFollow() {
        sendBy("ann", "1", "2", "3");
        BrokerConnection tx = transaction();

        tx.receive(Receive.from(BILLING).top(2))
                .forEach(message -> message.conversation().end());
        tx.conversation(rows(BILLING).get(0).handle()).endWithCleanup();
        tx.commit();

        assertThat(receive(BILLING)).containsExactly("3");
        assertThat(dead()).isEmpty();
    }

    @Test
    void aFailingMessageHoldsUpItsKeyAlone() {
        sendBy("ann", "bad");
        receiveAndRollBack(Receive.from(BILLING));
        receiveAndRollBack(Receive.from(BILLING));
        broker.sendOneWay(FROM_BILLING, keyed("ann", "behind it"));
        sendBy("bob", "other");
        restart();

        assertThat(receive(BILLING)).containsExactly("other");
        assertThat(receive(BILLING)).isEmpty();
        advance(ofSeconds(1));
        assertThat(receive(BILLING)).containsExactly("bad", "behind it");
    }

    @Test
    void aPoisonedMessageAloneBecomesADeadLetter() {
        sql("ALTER QUEUE BillingQueue WITH POISON_MESSAGE_HANDLING (ACTION = DEAD_LETTER)");
        sendBy("ann", "bad", "good");

        for (int attempt = 0; attempt < 5; attempt++) {
            assertThat(labels(receiveAndRollBack(Receive.from(BILLING).top(1)))).containsExactly("bad");
            advance(ofMinutes(1));
        }

        assertThat(dead()).containsExactly("bad");
        assertThat(deadLetters().get(0).key()).contains("ann");
        assertThat(broker.receive(Receive.from(BILLING)))
                .singleElement()
                .matches(it -> it.text().equals("good") && it.attempt() == 1);
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void aKeysGroupCannotBeLeftOrTakenOver() {
        UUID other = group(far(established()));
        sendBy("ann", "1");
        UUID handle = rows(BILLING).get(0).handle();

        refused(ErrorNumbers.BAD_DESTINATION_GROUP, () -> side(handle).moveTo(other));
        refused(
                ErrorNumbers.GROUP_OF_OTHER_SERVICE,
                () -> broker.beginDialog(DIALOG.inGroup(broker.groupOfKey("billing", "bob"))));
        refused(ErrorNumbers.BAD_SEND_OPTION, () -> broker.beginDialog(DIALOG).send(keyed("ann", "on a dialog")));
    }

    @Test
    void listenersKeepEachKeyInOrderWhileItsDialogsComeAndGo() {
        Map<String, List<Integer>> seen = new ConcurrentHashMap<>();
        listen(
                BILLING,
                message -> seen.computeIfAbsent(message.key().orElseThrow(), key -> new CopyOnWriteArrayList<>())
                        .add(Integer.valueOf(message.text())));
        List<String> keys = List.of("a", "b", "c", "d");

        keys.parallelStream().forEach(key -> {
            try (BrokerConnection sender = client.connect()) {
                IntStream.range(0, 50).forEach(number -> sender.sendOneWay(DIALOG, keyed(key, "" + number)));
            }
        });

        eventually(() -> endpoints().isEmpty());
        keys.forEach(key -> assertThat(seen.get(key))
                .isEqualTo(IntStream.range(0, 50).boxed().toList()));
    }

    private void sendBy(String key, String... texts) {
        for (String text : texts) {
            broker.sendOneWay(DIALOG, keyed(key, text));
        }
    }

    private static Send keyed(String key, String text) {
        return Send.of(DEFAULT, text).withKey(key);
    }

    @Test
    void aCleanupSparesWhatArrivesBeforeItCommits() {
        broker.sendOneWay(DIALOG, Send.of(DEFAULT, "seen").withKey("ann"));
        BrokerConnection operator = transaction();
        operator.conversation(rows(BILLING).get(0).handle()).endWithCleanup();
        broker.sendOneWay(DIALOG, Send.of(DEFAULT, "later").withKey("ann"));
        operator.commit();
        assertThat(receive(BILLING)).containsExactly("later");
    }
}
