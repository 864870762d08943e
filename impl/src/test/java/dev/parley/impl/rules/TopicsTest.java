package dev.parley.impl.rules;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerConnection;
import dev.parley.ErrorNumbers;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.Send;
import dev.parley.admin.DeadLetter;
import dev.parley.admin.QueuedMessage;
import dev.parley.admin.Totals;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Publishing to the services that subscribe. */
class TopicsTest extends BrokerFixture {

    private static final List<String> QUEUES = List.of("A", "B", "C");

    @BeforeEach
    void subscribeThree() {
        sql("CREATE TOPIC news ON CONTRACT Ordering");
        QUEUES.forEach(name -> sql("""
                CREATE QUEUE ?; CREATE SERVICE ? ON QUEUE ? (Ordering);
                CREATE SUBSCRIPTION ? ON TOPIC news TO SERVICE '?'""".replace("?", name)));
    }

    @Test
    @Rule("S21")
    void allOrNoneGetItAndAStoppedSubscriberHoldsUpNoOther() {
        turnOff("C");
        BrokerConnection undone = transaction();
        undone.publish("news", order("undone"));
        BrokerConnection tx = transaction();
        tx.publish("news", order("1").withKey("k"));
        tx.publish("news", order("2").withKey("k"));
        assertThat(views().totals()).isEqualTo(new Totals(0, 0, 0, 0, 0, 0));
        undone.rollback();
        tx.commit();

        assertThat(receive("A")).containsExactly("1", "2");
        restart();
        assertThat(queued("B")).containsExactly("1", "2");
        assertThat(held()).containsExactly("1", "2");
        turnOn("C");
        assertThat(receive("C")).containsExactly("1", "2");
        assertThat(receive("B")).containsExactly("1", "2");
        assertThat(endpoints()).isEmpty();
    }

    @Test
    void theMessageComesFromTheTopicWithItsHeaders() {
        broker.publish("news", order("1").withHeader("h", "v"));

        assertThat(broker.receive(Receive.from("B")))
                .extracting(Message::farService, Message::service, Message::contract, Message::headers)
                .containsExactly(tuple("news", "B", "Ordering", Map.of("h", "v")));
    }

    @Test
    void theBodyIsStoredOnce() {
        long before = store.bodiesPut();

        broker.publish("news", order("shared"));

        assertThat(store.bodiesPut() - before).isOne();
        assertThat(QUEUES).map(this::receive).containsOnly(List.of("shared"));
    }

    @Test
    void aFilterPassesItsTypesAloneAndAServiceGetsOneCopy() {
        sql("""
                ALTER SUBSCRIPTION A ON TOPIC news TO SERVICE 'A' FOR MESSAGE TYPE (Ping);
                CREATE SUBSCRIPTION Again ON TOPIC news TO SERVICE 'B' FOR MESSAGE TYPE ([Order])""");

        broker.publish("news", order("order"));
        broker.publish("news", Send.of("Ping", ""));

        assertThat(rows("A")).extracting(QueuedMessage::type).containsExactly("Ping");
        assertThat(rows("B")).extracting(QueuedMessage::type).containsExactly("Order", "Ping");
    }

    @Test
    void theSubscribersAreThoseAtTheCommitOrWhenItIsDue() throws XAException {
        broker.publish("news", order("delayed").after(ofSeconds(5)));
        Branch branch = Branch.start(client);
        branch.connection().publish("news", order("prepared"));
        branch.prepare();
        sql("DROP SUBSCRIPTION A");
        restart();

        branch.through(client).commit();
        sql("DROP SUBSCRIPTION B");
        advance(ofSeconds(5));

        assertThat(QUEUES)
                .map(this::queued)
                .containsExactly(List.of(), List.of("prepared"), List.of("prepared", "delayed"));
    }

    @Test
    void aSubscriberThatRefusesItGetsADeadLetterOfItsOwn() {
        sql("ALTER SERVICE B (DROP CONTRACT Ordering)");
        broker.publish("news", order("1"));
        assertThat(deadLetters())
                .extracting(DeadLetter::fromService, DeadLetter::toService)
                .containsExactly(tuple("news", "B"));
        sql("ALTER SERVICE B (ADD CONTRACT Ordering)");

        client.administration().deadLetters().resend(deadLetters().get(0).id());

        assertThat(QUEUES).map(this::queued).containsOnly(List.of("1"));
    }

    @Test
    void anUnknownTopicOrTypeIsRefused() {
        refused(ErrorNumbers.UNKNOWN_OBJECT, () -> broker.publish("News", order("")))
                .hasMessageContaining("Did you mean 'news'");
        refused(ErrorNumbers.TYPE_NOT_IN_CONTRACT, () -> broker.publish("news", Send.of(DEFAULT, "")));
    }

    @Test
    void aPublishWithNoSubscriberIsCounted() {
        sql("CREATE TOPIC unheard");

        broker.publish("unheard", Send.of(DEFAULT, "1"));
        broker.publish("unheard", Send.of(DEFAULT, "2"));
        broker.publish("news", order("3"));

        assertThat(views().topics(ALL).rows())
                .extracting(it -> it.topic(), it -> it.published(), it -> it.withoutSubscriber())
                .containsExactly(tuple("news", 1L, 0L), tuple("unheard", 2L, 2L));
        assertThat(dead()).isEmpty();
    }

    @Test
    void aMessageWhoseTopicHasBeenDroppedIsKeptAndCanBePublishedAgain() {
        sql("CREATE TOPIC brief");
        broker.publish("brief", Send.of(DEFAULT, "orphan").after(ofSeconds(5)));
        sql("DROP TOPIC brief");
        advance(ofSeconds(5));
        long letter = deadLetters().get(0).id();
        refused(
                ErrorNumbers.UNKNOWN_OBJECT,
                () -> client.administration().deadLetters().resend(letter));

        sql("CREATE TOPIC brief; CREATE SUBSCRIPTION Late ON TOPIC brief TO SERVICE 'billing'");
        client.administration().deadLetters().resend(letter);

        assertThat(queued(BILLING)).containsExactly("orphan");
    }

    private static Send order(String text) {
        return Send.of("Order", text);
    }
}
