package dev.parley.impl.rules;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerConnection;
import dev.parley.Conversation;
import dev.parley.Dialog;
import dev.parley.ErrorNumbers;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.Savepoint;
import dev.parley.Send;
import dev.parley.admin.QueuedMessage;
import dev.parley.admin.Totals;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

/** Messages that take no reply. */
class OneWayTest extends BrokerFixture {

    @Test
    void receivingItLeavesNothingOnEitherSide() {
        broker.sendOneWay(ORDERING, Send.of("Order", "17"));
        restart();

        Message message = broker.receive(Receive.from(BILLING)).get(0);

        assertThat(message)
                .extracting(Message::text, Message::type, Message::farService, Message::contract, Message::key)
                .containsExactly("17", "Order", "shop", "Ordering", Optional.empty());
        assertThat(views().totals()).isEqualTo(new Totals(0, 0, 0, 0, 0, 0));
    }

    @Test
    void eachMessageHasAGroupOfItsOwn() {
        sendOneWay("1", "2");

        assertThat(labels(transaction().receive(Receive.from(BILLING)))).containsExactly("1");
        assertThat(receive(BILLING)).containsExactly("2");
    }

    @Test
    void itIsSentOnlyByACommit() {
        BrokerConnection undone = transaction();
        undone.sendOneWay(DIALOG, Send.of(DEFAULT, "undone"));
        BrokerConnection tx = transaction();
        tx.sendOneWay(DIALOG, Send.of(DEFAULT, "kept"));
        Savepoint point = tx.savepoint();
        tx.sendOneWay(DIALOG, Send.of(DEFAULT, "taken back"));
        tx.rollbackTo(point);
        assertThat(endpoints()).isEmpty();

        undone.rollback();
        tx.commit();

        assertThat(queued(BILLING)).containsExactly("kept");
    }

    @Test
    void aPreparedSendSurvivesARestartAndTheDropOfItsSender() throws XAException {
        Branch branch = Branch.start(client);
        branch.connection()
                .sendOneWay(ORDERING, Send.of("Xml", "<a/>").withKey("k").withHeader("h", "v"));
        branch.prepare();
        restart();
        sql("DROP SERVICE shop");

        branch.through(client).commit();

        assertThat(rows(BILLING))
                .extracting(row -> row.body().text(), QueuedMessage::key, QueuedMessage::headers)
                .containsExactly(tuple("<a/>", Optional.of("k"), Map.of("h", "v")));
    }

    @Test
    void aListenerNeedNotEndItAndItsReplyIsKept() {
        Recorder bean = new Recorder(message -> message.conversation().send(DEFAULT, "reply"));
        listen(BILLING, bean);

        sendOneWay("1");

        eventually(() -> dead().equals(List.of("reply")) && endpoints().isEmpty());
        assertThat(deadLetters().get(0).reason()).contains("one-way");
        assertThat(bean.calls()).containsExactly("1");
        assertThat(queued(SHOP)).isEmpty();
    }

    @Test
    void aReplyOutsideAListenerIsRefused() {
        sendOneWay("1");
        Conversation side = transaction().receive(Receive.from(BILLING)).get(0).conversation();

        assertThat(side.state().canSend()).isFalse();
        refused(ErrorNumbers.CANNOT_SEND, () -> side.send(DEFAULT, "reply")).hasMessageContaining("one-way");
    }

    @Test
    void endingItIsHarmlessEvenOnceItHasGone() {
        sendOneWay("1");

        broker.receive(Receive.from(BILLING)).get(0).conversation().end();

        assertThat(views().totals()).isEqualTo(new Totals(0, 0, 0, 0, 0, 0));
    }

    @Test
    void anErrorThatNobodyCanHearIsKept() {
        sendOneWay("1", "2");
        BrokerConnection tx = transaction();
        tx.receive(Receive.from(BILLING)).get(0).conversation().endWithError(7, "No");
        tx.commit();
        Message gone = broker.receive(Receive.from(BILLING)).get(0);
        refused(ErrorNumbers.UNKNOWN_HANDLE, () -> gone.conversation().endWithError(8, "Too late"));
        gone.keepAsDeadLetter("Unwanted");

        assertThat(dead()).containsExactly("Error 7", "2");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void aTimerKeepsItsSideUntilItHasBeenReadOrStopped() {
        sendOneWay("1", "2");
        BrokerConnection tx = transaction();
        tx.receive(Receive.from(BILLING)).get(0).conversation().startTimer(ofSeconds(5));
        Conversation stopped = tx.receive(Receive.from(BILLING)).get(0).conversation();
        stopped.startTimer(ofSeconds(5));
        tx.commit();
        restart();
        assertThat(endpoints()).hasSize(2);

        side(stopped.handle()).end();
        advance(ofSeconds(5));

        assertThat(receive(BILLING)).containsExactly("Timer");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void theSendersOwnMistakesAreRefusedAtOnce() {
        Send order = Send.of("Order", "");
        refused(
                ErrorNumbers.UNKNOWN_OBJECT,
                () -> broker.sendOneWay(Dialog.from("nobody").to("billing"), order));
        refused(ErrorNumbers.UNKNOWN_CONTRACT, () -> broker.sendOneWay(DIALOG.onContract("None"), order));
        refused(
                ErrorNumbers.BAD_SERVICE_NAME,
                () -> broker.sendOneWay(Dialog.from("shop").to(""), order));
        refused(ErrorNumbers.TYPE_NOT_IN_CONTRACT, () -> broker.sendOneWay(DIALOG, order));
        refused(ErrorNumbers.TARGET_ONLY_TYPE, () -> broker.sendOneWay(ORDERING, Send.of("Receipt", "")));
        refused(ErrorNumbers.BAD_SEND_OPTION, () -> broker.sendOneWay(ORDERING.withLifetime(ofSeconds(9)), order));
        refused(ErrorNumbers.BAD_SEND_OPTION, () -> broker.sendOneWay(ORDERING.inGroup(UUID.randomUUID()), order));
    }

    @Test
    void whatTheReceiverRefusesBecomesADeadLetterThatCanBeSentAgain() {
        sql("ALTER SERVICE billing (DROP CONTRACT Ordering)");
        broker.sendOneWay(ORDERING, Send.of("Order", "refused").withKey("k").withHeader("h", "v"));
        sql("ALTER SERVICE billing (ADD CONTRACT Ordering)");
        broker.sendOneWay(ORDERING, Send.of("Xml", "<open>"));
        assertThat(dead()).containsExactly("refused", "<open>");
        assertThat(endpoints()).isEmpty();
        restart();

        client.administration().deadLetters().resend(deadLetters().get(0).id());

        assertThat(broker.receive(Receive.from(BILLING)))
                .extracting(Message::text, Message::key, Message::headers)
                .containsExactly(tuple("refused", Optional.of("k"), Map.of("h", "v")));
        assertThat(endpoints()).isEmpty();
        assertThat(queued(SHOP)).isEmpty();
    }

    @Test
    void itWaitsForItsTargetAndOneRefusalStopsNoOther() {
        Dialog toDepot = Dialog.from("shop").to("depot").onContract("Ordering");
        for (String body : List.of("<first/>", "<open>", "<last/>")) {
            broker.sendOneWay(toDepot, Send.of("Xml", body));
        }
        sql("DROP SERVICE shop");
        restart();
        assertThat(held()).containsExactly("<first/>", "<open>", "<last/>");
        assertThat(endpoints())
                .allMatch(side -> side.system() && side.transmissionStatus().contains("depot"));

        sql("CREATE SERVICE depot ON QUEUE BillingQueue (Ordering)");

        assertThat(receive(BILLING)).containsExactly("<first/>");
        assertThat(receive(BILLING)).containsExactly("<last/>");
        assertThat(dead()).containsExactly("<open>");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void failingAllDialogsKeepsWhatIsHeldAndLeavesWhatHasArrived() {
        sendOneWay("arrived");
        turnOff(BILLING);
        sendOneWay("held");

        sql("ALTER DATABASE parley SET ERROR_BROKER_CONVERSATIONS");

        assertThat(queued(BILLING)).containsExactly("arrived");
        assertThat(dead()).containsExactly("held");
        assertThat(queued(SHOP)).isEmpty();
        assertThat(endpoints()).hasSize(1);
    }

    private void sendOneWay(String... texts) {
        for (String text : texts) {
            broker.sendOneWay(DIALOG, Send.of(DEFAULT, text));
        }
    }
}
