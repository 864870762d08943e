package dev.parley.samples.outbox;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import java.lang.System.Logger.Level;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Empties the outbox four times a second. Payara Micro has no EJB timers without Hazelcast. */
@Singleton
@Startup
public class Poller {
    private static final System.Logger LOG = System.getLogger(Poller.class.getName());

    @Resource
    ManagedScheduledExecutorService executor;

    @EJB
    Relay relay;

    private @Nullable Future<?> polling;

    @PostConstruct
    void start() {
        polling = executor.scheduleWithFixedDelay(this::drain, 250, 250, TimeUnit.MILLISECONDS);
    }

    @PreDestroy
    void stop() {
        if (polling != null) {
            polling.cancel(false);
        }
    }

    private void drain() {
        try {
            boolean more = true;
            while (more) {
                more = relay.relaySome();
            }
        } catch (RuntimeException e) {
            // Thrown on, it would cancel the schedule.
            LOG.log(Level.WARNING, "The outbox's rows stay for the next try", e);
        }
    }
}
