package dev.parley.benchmarks.nulladapter;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.Work;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One reader, which shares the bodies with the others. */
record NullReader(MessageEndpointFactory endpoints, List<byte[]> bodies, AtomicInteger claimed, int batch)
        implements Work {
    @Override
    public void run() {
        try {
            Method onBodies = NullListener.class.getMethod("onBodies", List.class);
            MessageEndpoint endpoint = endpoints.createEndpoint(new NullResource());
            try {
                for (int first = claimed.getAndAdd(batch); first < bodies.size(); first = claimed.getAndAdd(batch)) {
                    endpoint.beforeDelivery(onBodies);
                    ((NullListener) endpoint).onBodies(bodies.subList(first, Math.min(first + batch, bodies.size())));
                    endpoint.afterDelivery();
                }
            } finally {
                endpoint.release();
            }
        } catch (NoSuchMethodException | ResourceException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void release() {}
}
