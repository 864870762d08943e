package dev.parley.impl.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerConnection;
import dev.parley.Conversation;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.Send;
import dev.parley.admin.HeldMessage;
import dev.parley.admin.QueuedMessage;
import java.util.Map;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

/** The headers of messages on dialogs. */
class HeadersTest extends BrokerFixture {

    private static final Map<String, String> HEADERS = Map.of("tenant", "Zoë \uD83D\uDE00", "empty", "");
    private static final Send MESSAGE = Send.of(DEFAULT, "with").withHeaders(HEADERS);

    @Test
    void theyStayWithTheirMessageWhileItIsPreparedHeldQueuedAndRetained() throws XAException {
        sql("ALTER QUEUE BillingQueue WITH STATUS = OFF, RETENTION = ON");
        Branch branch = Branch.start(client);
        Conversation shop = branch.connection().beginDialog(DIALOG);
        shop.send(MESSAGE);
        shop.send(DEFAULT, "without");
        branch.prepare();
        restart();
        branch.through(client).commit();
        restart();
        assertThat(views().transmissionQueue(ALL).rows())
                .extracting(HeldMessage::headers)
                .containsExactly(HEADERS, Map.of());
        turnOn(BILLING);
        restart();

        assertThat(broker.receive(Receive.from(BILLING)))
                .extracting(Message::headers)
                .containsExactly(HEADERS, Map.of());
        assertThat(rows(BILLING)).extracting(QueuedMessage::headers).containsExactly(HEADERS, Map.of());
    }

    @Test
    void aDeadLetterKeepsThemAndSendsThemAgain() {
        Conversation shop = broker.beginDialog(DIALOG);
        shop.send(MESSAGE);
        shop.send(MESSAGE.withHeader("tenant", "other"));
        BrokerConnection tx = transaction();
        Message first = tx.receive(Receive.from(BILLING).top(1)).get(0);
        first.keepAsDeadLetter("Unwanted");
        first.conversation().end();
        tx.commit();
        restart();
        assertThat(deadLetters())
                .extracting(it -> it.headers().get("tenant"))
                .containsExactly(HEADERS.get("tenant"), "other");

        client.administration().deadLetters().resend(deadLetters().get(0).id());

        assertThat(broker.receive(Receive.from(BILLING)))
                .extracting(Message::headers)
                .containsExactly(HEADERS);
    }
}
