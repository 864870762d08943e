package dev.parley.impl.store.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.impl.store.StoreFailure;
import dev.parley.impl.store.common.GroupCommit;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class FailureWakesWaitersTest {

    private final Semaphore syncs = new Semaphore(1);

    @Test
    void aWaiterThatIsWokenWhileTheLastWriteIsUnderWayDoesNotSleepAgain() throws Exception {
        SimulatedDisk disk = new SimulatedDisk(1);
        try (LogStore store = LogStore.open(
                withSlowSyncs(Disk.class, disk.mount()), neverRun -> {}, null, SteppedStore.SIZES, disk::nextLong)) {
            syncs.acquire();
            FutureTask<?> waiter;
            try {
                start(awaitingANewBatch(store));
                await().until(syncs::hasQueuedThreads);
                waiter = awaitingANewBatch(store);
                Thread waiting = start(waiter);
                await().until(() -> LockSupport.getBlocker(waiting) instanceof GroupCommit);

                stopWithAnOversizedBatch(store);
                // Any thread that leaves awaitDurable now wakes all the others.
                assertThatThrownBy(() -> store.awaitDurable(Long.MAX_VALUE)).isInstanceOf(RuntimeException.class);
                assertThatThrownBy(() -> waiter.get(10, TimeUnit.SECONDS)).hasCauseInstanceOf(StoreFailure.class);
            } finally {
                syncs.release();
            }
        }
    }

    private static void stopWithAnOversizedBatch(LogStore store) {
        ByteBuffer mebibyte = ByteBuffer.allocate(1 << 20);
        for (int id = 1; id <= 1024; id++) {
            store.putBody(id, mebibyte);
        }
        store.seal();
    }

    private static FutureTask<?> awaitingANewBatch(LogStore store) {
        long ticket = store.seal();
        return new FutureTask<>(() -> store.awaitDurable(ticket), null);
    }

    private static Thread start(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private <T> T withSlowSyncs(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("sync")) {
                        syncs.acquire();
                        syncs.release();
                    }
                    method.setAccessible(true);
                    Object result = method.invoke(target, arguments);
                    return result instanceof DiskFile file ? withSlowSyncs(DiskFile.class, file) : result;
                }));
    }
}
