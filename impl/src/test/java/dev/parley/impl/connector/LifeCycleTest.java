package dev.parley.impl.connector;

import static dev.parley.impl.client.Shop.ORDERS;
import static dev.parley.impl.client.Shop.eventually;
import static dev.parley.impl.client.Shop.next;
import static dev.parley.impl.client.Shop.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Parley;
import dev.parley.impl.client.PlainXid;
import dev.parley.impl.client.Shop;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkEvent;
import jakarta.resource.spi.work.WorkRejectedException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;
import javax.security.auth.Subject;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LifeCycleTest {

    private final BlockingQueue<Integer> attempts = new LinkedBlockingQueue<>();
    private StandInContainer server;
    private Parley parley;
    private StandInBean counting;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        server = new StandInContainer(Server.PAYARA, directory);
        parley = server.startShop();
        counting = server.bean(order -> attempts.add(order.attempt()));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theMBeanGoesWhenTheAdapterStops() throws Exception {
        ObjectName name = new ObjectName("dev.parley:type=Broker,store="
                + parley.administration().monitoring().status().instance());
        assertThat(ManagementFactory.getPlatformMBeanServer().getAttribute(name, "Health"))
                .isEqualTo("OK");
        server.adapter.stop();
        assertThat(ManagementFactory.getPlatformMBeanServer().isRegistered(name))
                .isFalse();
    }

    /** S16. */
    @ParameterizedTest
    @ValueSource(strings = {"no endpoint", "not enlisted", "beforeDelivery throws", "rejected", "rejected later"})
    void aBacklogIsDeliveredUncountedOnceTheContainerIsReady(String trouble) throws Exception {
        AtomicInteger left = switch (trouble) {
            case "no endpoint" -> counting.unavailable;
            case "not enlisted" -> counting.unenlisted;
            case "beforeDelivery throws" -> counting.failingAfterBegin;
            default -> rejectWork(trouble.endsWith("later"));
        };
        left.set(2);
        Shop.order(parley, "order");

        server.activate(counting, ORDERS);

        assertThat(next(attempts)).isOne();
        assertThat(left.get()).isNotPositive();
    }

    private AtomicInteger rejectWork(boolean later) {
        AtomicInteger left = new AtomicInteger();
        server.work.treatment = (work, listener) -> {
            WorkRejectedException full = new WorkRejectedException("The pool is full");
            if (left.getAndDecrement() <= 0) {
                server.work.run(work);
            } else if (later) {
                listener.workRejected(new WorkEvent(this, WorkEvent.WORK_REJECTED, work, full));
            } else {
                throw full;
            }
        };
        return left;
    }

    @Test
    void aPoolSmallerThanTheCapStillDrainsTheQueue() throws Exception {
        counting.poolSize = 1;
        for (int i = 0; i < 20; i++) {
            Shop.order(parley, "order");
        }

        server.activate(counting, ORDERS);

        eventually(() -> assertThat(attempts).hasSize(20).containsOnly(1));
    }

    @Test
    void aWorkManagerThatBlocksHoldsNoSenderUp() throws Exception {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> threadFree = new CompletableFuture<>();
        server.work.treatment = (work, listener) -> {
            asked.complete(null);
            threadFree.join();
            server.work.run(work);
        };
        server.activate(counting, ORDERS);

        Shop.order(parley, "first");
        asked.join();
        Shop.order(parley, "second");
        threadFree.complete(null);

        assertThat(List.of(next(attempts), next(attempts))).containsOnly(1);
    }

    @Test
    void aReaderThatIsOnlyQueuedHoldsNoStopUpAndDeliversNothingLater() throws Exception {
        restartWithStopTimeout(Duration.ofDays(1));
        BlockingQueue<Work> queuedWork = new LinkedBlockingQueue<>();
        server.work.treatment = (work, listener) -> queuedWork.add(work);
        ActivationSpec spec = server.activate(counting, ORDERS);
        Shop.order(parley, "order");
        Work reader = next(queuedWork);

        server.adapter.endpointDeactivation(counting, spec);
        reader.run();

        assertThat(attempts).isEmpty();
        assertThat(Shop.take(parley, ORDERS)).containsExactly("order");
    }

    /** S13. */
    @Test
    void aStopWaitsForTheCallUnderWayWhichCanStillSendAndCommit() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        StandInBean bean = server.bean(order -> {
            attempts.add(order.attempt());
            finish.await();
            Shop.order(parley, "follow-up");
        });
        server.activate(bean, ORDERS);
        Shop.order(parley, "first", "second");
        next(attempts);

        CompletableFuture<Void> stop = CompletableFuture.runAsync(server.adapter::stop);
        eventually(
                () -> assertThat(parley.administration().views().queue(ORDERS).listeners())
                        .isZero());
        finish.countDown();
        stop.join();

        server.adapter.start(server);
        assertThat(queued(parley, ORDERS)).containsExactly("second", "follow-up");
    }

    @Test
    void stoppingDeliveriesWaitsForTheCallUnderWayAndLeavesTheBrokerOpen() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        StandInBean bean = server.bean(order -> {
            attempts.add(order.attempt());
            finish.await();
        });
        server.activate(bean, ORDERS);
        Shop.order(parley, "first", "second");
        next(attempts);

        CompletableFuture<Void> stop = CompletableFuture.runAsync(((ParleyConnectionFactory) parley)::stopDeliveries);
        eventually(
                () -> assertThat(parley.administration().views().queue(ORDERS).listeners())
                        .isZero());
        assertThat(stop).isNotDone();
        finish.countDown();
        stop.join();

        Shop.order(parley, "third");
        assertThat(queued(parley, ORDERS)).containsExactly("second", "third");
    }

    /** S13. */
    @Test
    void aStopIsBoundedWhenAHandlerIgnoresEvenItsInterrupt() throws Exception {
        restartWithStopTimeout(Duration.ofMillis(50));
        CompletableFuture<Void> databaseBack = new CompletableFuture<>();
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        StandInBean bean = server.bean(order -> {
            attempts.add(order.attempt());
            databaseBack.join();
            interrupted.complete(Thread.interrupted());
        });
        ActivationSpec spec = server.activate(bean, ORDERS);
        Shop.order(parley, "order");
        next(attempts);

        server.adapter.stop();
        server.adapter.stop();
        server.adapter.endpointDeactivation(bean, spec);
        server.adapter.start(server);
        databaseBack.complete(null);

        assertThat(interrupted.get()).isTrue();
        eventually(() -> assertThat(bean.liveEndpoints).hasValue(0));
        assertThat(bean.surprises).as("the late commit's refusal").hasSize(1);
        bean.surprises.clear();
        assertThat(Shop.take(parley, ORDERS)).containsExactly("order");
    }

    /** S13. */
    @Test
    void lookAlikeActivationsCompeteAndAreDeactivatedOneByOne() throws Exception {
        StandInBean other = server.bean(order -> attempts.add(-1));
        ActivationSpec gone = server.activate(other, ORDERS);
        server.activate(counting, ORDERS);

        server.adapter.endpointDeactivation(other, gone);
        server.adapter.endpointDeactivation(other, gone);
        Shop.order(parley, "order");

        assertThat(next(attempts)).isOne();
        assertThat(parley.administration().views().queue(ORDERS).listeners()).isOne();
    }

    @Test
    void anUnknownQueueFailsTheDeploymentAndListsTheQueues() {
        assertThatThrownBy(() -> server.activate(counting, "Odrers"))
                .isInstanceOf(ResourceException.class)
                .hasMessageContainingAll("Odrers", "Orders", "Replies");
    }

    @Test
    void theRecoveryResourceOutlivesARestartAndFailsMeanwhile() throws Exception {
        XAResource[] resources = server.adapter.getXAResources(
                new ActivationSpec[] {new ConversationActivationSpec(), new BatchActivationSpec()});
        assertThat(resources).hasSize(1);
        ManagedConnection connection = server.factory.createManagedConnection(new Subject(), null);
        Xid xid = new PlainXid("g", "1");
        connection.getXAResource().start(xid, XAResource.TMNOFLAGS);
        ((BrokerConnection) connection.getConnection(null, null))
                .beginDialog(Shop.DIALOG)
                .send(Dialog.DEFAULT, "a");
        connection.getXAResource().end(xid, XAResource.TMSUCCESS);
        connection.getXAResource().prepare(xid);
        connection.cleanup();
        connection.destroy();

        server.adapter.stop();
        assertThatThrownBy(() -> resources[0].recover(XAResource.TMSTARTRSCAN))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_RMFAIL);
        assertThatThrownBy(() -> resources[0].commit(xid, false))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XA_RETRY);
        server.adapter.start(server);

        resources[0].commit(resources[0].recover(XAResource.TMSTARTRSCAN)[0], false);
        assertThat(queued(parley, ORDERS)).containsExactly("a");
    }

    private void restartWithStopTimeout(Duration timeout) throws ResourceException {
        server.adapter.stop();
        server.adapter.setStopTimeoutMillis(timeout.toMillis());
        server.adapter.start(server);
    }
}
