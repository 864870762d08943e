package dev.parley.impl.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Body;
import dev.parley.BrokerConnection;
import dev.parley.ErrorNumbers;
import dev.parley.GroupState;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.Savepoint;
import dev.parley.Send;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The value that a conversation group keeps. */
class GroupStateTest extends BrokerFixture {

    @Test
    void itIsSharedByTheGroupsDialogsAndGoesWithTheLast() {
        UUID first = begin();
        UUID second = begin(DIALOG.relatedTo(first));
        UUID group = group(first);
        side(first).groupState().set("paying");
        side(first).end();
        restart();
        assertThat(side(second).groupState().text()).contains("paying");

        side(second).end();

        assertThat(states()).isEmpty();
        assertThat(side(begin(DIALOG.inGroup(group))).groupState().get()).isEmpty();
    }

    @Test
    void itStaysWhenOneTransactionReplacesTheLastDialog() {
        UUID first = begin();
        UUID group = group(first);
        BrokerConnection tx = transaction();
        tx.groupState(group).set("kept");
        tx.conversation(first).end();
        tx.beginDialog(DIALOG.inGroup(group));
        tx.commit();

        assertThat(broker.groupState(group).text()).contains("kept");
    }

    @Test
    void itFollowsRollbacksAndSavepoints() {
        UUID group = group(begin());
        broker.groupState(group).set("committed");
        BrokerConnection tx = transaction();
        GroupState state = tx.groupState(group);
        state.set("first");
        Savepoint point = tx.savepoint();
        state.clear();
        assertThat(state.get()).isEmpty();
        tx.rollbackTo(point);
        assertThat(state.text()).contains("first");
        assertThat(states()).containsExactly("committed");

        tx.rollback();

        assertThat(broker.groupState(group).text()).contains("committed");
    }

    @Test
    void readingItTakesTheGroupsLock() throws Exception {
        UUID group = broker.groupOfKey("billing", "ann");
        BrokerConnection tx = transaction();
        assertThat(tx.groupState(group).get()).isEmpty();
        Future<Optional<String>> read = waiting(() -> broker.groupState(group).text());

        tx.groupState(group).set("1");
        tx.commit();

        assertThat(outcome(read)).contains("1");
    }

    @Test
    void aPreparedChangeKeepsTheLockOverARestart() throws Exception {
        UUID group = broker.groupOfKey("billing", "ann");
        Branch branch = Branch.start(client);
        branch.connection().groupState(group).set("prepared");
        branch.prepare();
        restart();
        Future<Optional<String>> read = waiting(() -> broker.groupState(group).text());

        branch.through(client).commit();

        assertThat(outcome(read)).contains("prepared");
    }

    @Test
    void aKeysStateOutlastsItsDialogsUntilItIsCleared() {
        for (int round = 1; round <= 3; round++) {
            broker.sendOneWay(DIALOG, Send.of(DEFAULT, "" + round).withKey("ann"));
            BrokerConnection tx = transaction();
            Message message = tx.receive(Receive.from(BILLING)).get(0);
            message.groupState().set(message.groupState().text().orElse("") + message.text());
            tx.commit();
            assertThat(endpoints()).isEmpty();
            restart();
        }
        assertThat(states()).containsExactly("123");

        broker.groupState(broker.groupOfKey("billing", "ann")).clear();

        assertThat(states()).isEmpty();
    }

    @Test
    void itGoesWithItsService() {
        side(begin()).groupState().set("of a dialog");
        broker.groupState(broker.groupOfKey("shop", "ann")).set("of a key");
        broker.groupState(broker.groupOfKey("billing", "ann")).set("of another service");

        sql("DROP SERVICE shop");
        assertThat(states()).containsExactly("of another service");
        sql("ALTER DATABASE parley SET NEW_BROKER");
        assertThat(states()).isEmpty();
    }

    @Test
    void itHasALimitAndNeedsAGroup() {
        GroupState state = side(begin()).groupState();
        state.set(Body.of(new byte[GroupState.MAX_SIZE]));

        refused(ErrorNumbers.STATE_TOO_LARGE, () -> state.set(Body.of(new byte[GroupState.MAX_SIZE + 1])));
        refused(
                ErrorNumbers.UNKNOWN_GROUP,
                () -> broker.groupState(UUID.randomUUID()).set("lost"));
        assertThat(broker.groupState(UUID.randomUUID()).get()).isEmpty();
        state.set(Body.EMPTY);
        assertThat(state.get()).contains(Body.EMPTY);
    }

    private List<String> states() {
        return views().groupStates(ALL).rows().stream()
                .map(it -> it.value().text())
                .toList();
    }
}
