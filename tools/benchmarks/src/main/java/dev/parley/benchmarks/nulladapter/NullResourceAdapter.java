package dev.parley.benchmarks.nulladapter;

import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Delivers bodies from memory, in transactions of the container. */
public class NullResourceAdapter implements ResourceAdapter {
    private record Bean(WorkManager threads, MessageEndpointFactory endpoints, NullActivation activation) {}

    /** The adapter has no connection factory, so this is how the application reaches it. */
    private static final ConcurrentMap<String, CompletableFuture<Bean>> BEANS = new ConcurrentHashMap<>();

    private @Nullable WorkManager threads;

    /** Starts the readers of a queue, once its bean has been deployed. They end when the bodies are used up. */
    public static void deliver(String queue, List<byte[]> bodies) {
        Bean bean = beanOf(queue).join();
        AtomicInteger claimed = new AtomicInteger();
        try {
            for (int reader = 0; reader < bean.activation().getReaders(); reader++) {
                bean.threads()
                        .scheduleWork(new NullReader(
                                bean.endpoints(),
                                bodies,
                                claimed,
                                bean.activation().getBatch()));
            }
        } catch (WorkException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CompletableFuture<Bean> beanOf(String queue) {
        return BEANS.computeIfAbsent(queue, unused -> new CompletableFuture<>());
    }

    @Override
    public void start(BootstrapContext context) {
        threads = context.getWorkManager();
    }

    @Override
    public void stop() {}

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        NullActivation activation = (NullActivation) spec;
        beanOf(activation.getQueue()).complete(new Bean(Objects.requireNonNull(threads), endpoints, activation));
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {}

    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) {
        return new XAResource[0];
    }
}
