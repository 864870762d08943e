package dev.parley.impl.client;

import static dev.parley.impl.client.Shop.ORDERS;
import static dev.parley.impl.client.Shop.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.Dialog;
import dev.parley.ErrorNumbers;
import dev.parley.Message;
import dev.parley.Receive;
import dev.parley.TransactionRolledBackException;
import dev.parley.admin.InDoubtTransactions;
import dev.parley.embedded.Apart;
import dev.parley.embedded.EmbeddedBroker;
import dev.parley.embedded.XaConnection;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "remote: {0}")
@ValueSource(booleans = {false, true})
class XaCallTableTest {

    @Parameter
    boolean remote;

    private Apart apart;

    private static final Map<String, Integer> FLAGS = Map.of(
            "start", XAResource.TMNOFLAGS,
            "join", XAResource.TMJOIN,
            "resume", XAResource.TMRESUME,
            "end", XAResource.TMSUCCESS,
            "fail", XAResource.TMFAIL,
            "suspend", XAResource.TMSUSPEND);

    private EmbeddedBroker broker;
    private XaConnection first;
    private XaConnection second;

    @BeforeEach
    void open(@TempDir Path directory) throws Exception {
        apart = remote ? new Apart(directory) : null;
        broker = Shop.open((remote ? apart.client() : EmbeddedBroker.in(directory)));
        first = broker.connectXa();
        second = broker.connectXa();
    }

    @AfterEach
    void close() {
        broker.close();
        if (remote) {
            apart.close();
        }
    }

    /**
     * A step is made on the first resource for the branch g.1. The prefix "2:" picks the second resource, "@" names
     * another branch, and "=" gives the code that it must answer with.
     */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            one phase                      | 1 | start send end commit1
            two phases                     | 1 | start send end prepare commit2
            rollback before prepare        | 0 | start send end rollback
            rollback after prepare         | 0 | start send end prepare rollback
            any resource completes         | 1 | start send end 2:start@h.1 2:prepare 2:commit2
            read-only vote finishes        | 0 | start end prepare=XA_RDONLY rollback=XAER_NOTA
            known xid                      | 0 | start 2:start=XAER_DUPID
            start while associated         | 0 | start start@h.1=XAER_PROTO
            bad flags                      | 0 | badStart=XAER_INVAL start badEnd=XAER_INVAL
            start in a local transaction   | 0 | begin start=XAER_OUTSIDE
            join while another is in       | 2 | start 2:join send 2:send 2:end end commit1
            join after end                 | 2 | start send end join send end commit1
            join unknown                   | 0 | join=XAER_NOTA
            join doomed                    | 0 | start fail 2:join=XA_RB
            join prepared                  | 0 | start send end prepare 2:join=XAER_PROTO
            resume after other work        | 2 | start send suspend start@h.1 send end@h.1 rollback@h.1 resume send end commit1
            resume unknown                 | 0 | resume=XAER_NOTA
            resume not suspended           | 0 | start end resume=XAER_PROTO
            resume doomed                  | 0 | start 2:join suspend 2:fail resume=XA_RB
            suspend not associated         | 0 | start 2:suspend=XAER_PROTO
            end from suspended             | 1 | start send suspend end commit1
            fail from suspended            | 0 | start send suspend fail commit1=XA_RB
            end doomed still dissociates   | 0 | start send 2:join 2:fail end=XA_RB start@h.1 rollback
            end unknown                    | 0 | end=XAER_NOTA
            end never associated           | 0 | start 2:end=XAER_PROTO
            end twice counts once          | 0 | start 2:join 2:end 2:end prepare=XAER_PROTO
            end twice is forgiven          | 1 | start 2:join 2:send 2:end 2:end end commit1
            end after rollback             | 0 | start 2:join 2:send end rollback 2:end
            rollback without end           | 1 | start send rollback start@h.1 send end@h.1 commit1@h.1
            end that never comes           | 0 | start 2:join end rollback 2:start@h.1
            prepare doomed                 | 0 | start send fail prepare=XA_RB rollback=XAER_NOTA
            prepare while associated       | 0 | start send prepare=XAER_PROTO
            prepare unknown                | 0 | prepare=XAER_NOTA
            one phase after prepare        | 0 | start send end prepare commit1=XAER_PROTO
            phase two unknown              | 0 | commit2=XAER_NOTA
            phase two unprepared           | 0 | start send end commit2=XAER_PROTO
            rollback unknown               | 0 | rollback=XAER_NOTA
            sibling ends after the prepare | 2 | start 2:start@g.2 send 2:send end prepare 2:end@g.2 2:prepare@g.2=XA_RDONLY commit2
            sibling's rollback dooms       | 0 | start 2:start@g.2 send end 2:end@g.2 2:rollback@g.2 prepare=XA_RB
            forget an ordinary branch      | 0 | start send end prepare forget=XAER_NOTA
            operator's commit              | 1 | start send end prepare decideCommit rollback=XA_HEURCOM forget forget=XAER_NOTA
            operator's rollback            | 0 | start send end prepare decideRollback commit2=XA_HEURRB forget
            """)
    void answersEachCallAsXaDemands(String rule, int delivered, String steps) throws Exception {
        for (String step : steps.split(" ", -1)) {
            String[] callAndAnswer = step.split("=", -1);
            assertThat(answerTo(callAndAnswer[0]))
                    .as("%s: %s", rule, step)
                    .isEqualTo(callAndAnswer.length == 1 ? XAResource.XA_OK : code(callAndAnswer[1]));
        }
        assertThat(Shop.queued(broker, ORDERS)).hasSize(delivered);
    }

    @Test
    void onlyTheStartOfAScanListsBranches() throws Exception {
        run("start", "send", "end", "prepare", "start@h.1", "send", "end@h.1");
        XAResource recovery = broker.recoveryResource();

        assertThat(recovery.recover(XAResource.TMSTARTRSCAN))
                .extracting(PlainXid::name)
                .containsExactly("g.1");
        assertThat(recovery.recover(XAResource.TMNOFLAGS)).isEmpty();
        assertThat(recovery.recover(XAResource.TMENDRSCAN)).isEmpty();
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN))
                .hasSize(1);
        assertThat(recovery).isNotInstanceOf(Serializable.class);
    }

    @Test
    void aStoppedBrokerNeverSaysThatNothingIsInDoubt() throws Exception {
        run("start", "send", "end", "prepare");
        broker.close();

        assertThatThrownBy(() -> first.xaResource().recover(XAResource.TMSTARTRSCAN))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_RMFAIL);
        assertThat(answerTo("commit2")).isIn(XAException.XA_RETRY, XAException.XAER_RMFAIL);
        assertThat(answerTo("rollback")).isEqualTo(XAException.XAER_RMFAIL);
    }

    @Test
    void resourcesAreTheSameManagerExactlyWhenTheirBrokerIs(@TempDir Path elsewhere) throws Exception {
        try (EmbeddedBroker other = Shop.open(EmbeddedBroker.in(elsewhere))) {
            assertThat(first.xaResource().isSameRM(second.xaResource())).isTrue();
            assertThat(first.xaResource().isSameRM(broker.recoveryResource())).isTrue();
            assertThat(first.xaResource().isSameRM(other.recoveryResource())).isFalse();
            assertThat(first.xaResource().isSameRM(null)).isFalse();
        }
    }

    @Test
    void aSendAfterATimeoutDoesNotCommitByItself() throws Exception {
        run("start", "fail", "rollback");

        assertRefused(ErrorNumbers.ILLEGAL_USE, () -> run("send"));
        assertThat(Shop.queued(broker, ORDERS)).isEmpty();
    }

    @Test
    void aTimeoutWakesAWaitingReceiveAndDoesNotWaitForIt() throws Exception {
        run("start");
        CompletableFuture<List<Message>> receive = CompletableFuture.supplyAsync(
                () -> first.connection().receive(Receive.from(ORDERS).waiting(Duration.ofHours(1))));
        Shop.eventually(
                () -> assertThat(broker.administration().views().queue(ORDERS).waitingReceivers())
                        .isOne());

        run("fail", "rollback");

        assertThat(receive)
                .failsWithin(Shop.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(TransactionRolledBackException.class);
    }

    private void run(String... calls) {
        for (String call : calls) {
            assertThat(answerTo(call)).as(call).isZero();
        }
    }

    private int answerTo(String step) {
        XaConnection xa = step.startsWith("2:") ? second : first;
        String[] callAndBranch = step.replace("2:", "").split("@", -1);
        String[] ids = (callAndBranch.length == 1 ? "g.1" : callAndBranch[1]).split("\\.", -1);
        try {
            return call(xa, callAndBranch[0], new PlainXid(ids[0], ids[1]));
        } catch (XAException e) {
            assertThat(e.errorCode).isNotZero();
            boolean rolledBack = e.errorCode >= XAException.XA_RBBASE && e.errorCode <= XAException.XA_RBEND;
            return rolledBack ? XAException.XA_RBBASE : e.errorCode;
        }
    }

    private int call(XaConnection xa, String call, Xid xid) throws XAException {
        XAResource resource = xa.xaResource();
        InDoubtTransactions inDoubt =
                call.startsWith("decide") ? broker.administration().inDoubt() : null;
        switch (call) {
            case "start", "join", "resume" -> resource.start(xid, FLAGS.get(call));
            case "end", "fail", "suspend" -> resource.end(xid, FLAGS.get(call));
            case "badStart" -> resource.start(xid, XAResource.TMSUCCESS);
            case "badEnd" -> resource.end(xid, XAResource.TMJOIN);
            case "commit1" -> resource.commit(xid, true);
            case "commit2" -> resource.commit(xid, false);
            case "rollback" -> resource.rollback(xid);
            case "forget" -> resource.forget(xid);
            case "begin" -> xa.connection().begin();
            case "send" -> xa.connection().beginDialog(Shop.DIALOG).send(Dialog.DEFAULT, "order");
            case "decideCommit" -> inDoubt.commit(inDoubt.list().get(0).xid());
            case "decideRollback" -> inDoubt.rollback(inDoubt.list().get(0).xid());
            case "prepare" -> {
                return resource.prepare(xid);
            }
            default -> throw new IllegalArgumentException(call);
        }
        return XAResource.XA_OK;
    }

    private static int code(String name) throws ReflectiveOperationException {
        return XAException.class
                .getField(name.equals("XA_RB") ? "XA_RBBASE" : name)
                .getInt(null);
    }
}
