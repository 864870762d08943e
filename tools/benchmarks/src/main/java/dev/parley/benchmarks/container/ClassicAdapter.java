package dev.parley.benchmarks.container;

import dev.parley.benchmarks.application.JmsBean;
import dev.parley.benchmarks.contender.ClassicSubject;
import dev.parley.benchmarks.contender.Setup;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.MessageListener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The published {@code activemq-rar}, on a {@link ClassicSubject} that the application starts from the RAR's jars. */
final class ClassicAdapter implements Adapter {
    private static final int PREFETCH_PER_READER = 100;

    @Override
    public Path archive(Setup setup) throws IOException {
        return PayaraMicro.packaged("activemq.rar");
    }

    @Override
    public Map<String, String> properties(Setup setup) {
        return Map.of("ServerUrl", ClassicSubject.URL + "&jms.copyMessageOnSend=false&jms.watchTopicAdvisories=false");
    }

    @Override
    public Optional<String> factory() {
        return Optional.of(ConnectionFactory.class.getName());
    }

    /** A reply then uses the delivery's own session, and the transaction has one phase. */
    @Override
    public Map<String, String> factoryProperties() {
        return Map.of("UseInboundSession", "true");
    }

    @Override
    public Bean bean(String queue, int readers, int batch) {
        return new Bean(
                JmsBean.class,
                MessageListener.class,
                Map.of(
                        "destination",
                        queue,
                        "destinationType",
                        "jakarta.jms.Queue",
                        "maxSessions",
                        readers,
                        // A batch ends when its session runs dry, so the next one has to be there already.
                        "maxMessagesPerSessions",
                        Math.max(PREFETCH_PER_READER, 2 * batch),
                        "enableBatch",
                        batch > 1,
                        "maxMessagesPerBatch",
                        batch));
    }
}
