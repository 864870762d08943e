package dev.parley.impl.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.impl.client.PlainXid;
import jakarta.resource.ResourceException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.jboss.tm.XAResourceWrapper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedResourcesTest {

    private StandInContainer server;
    private XAResource outbound;
    private XAResource recovery;

    @BeforeEach
    void start(@TempDir Path directory) throws ResourceException {
        server = new StandInContainer(Server.WILDFLY, directory);
        server.adapter.start(server);
        outbound = server.factory.createManagedConnection(null, null).getXAResource();
        recovery = server.adapter.getXAResources(null)[0];
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void whereNarayanaIsEveryResourceBearsItsStoresName() {
        String name = "parley/" + server.factory.runningClient().broker().id();

        assertThat(List.of(outbound, recovery))
                .extracting(resource -> ((XAResourceWrapper) resource).getJndiName())
                .containsOnly(name);
    }

    @Test
    void aNamedResourceKeepsItsManagerAndItsErrorsAndStaysOutOfTheLog() throws XAException {
        XAResource wrappedTwice = new NamedResources(getClass().getClassLoader(), "store").of(outbound);

        assertThat(recovery.isSameRM(wrappedTwice)).isTrue();
        assertThat(recovery.isSameRM(null)).isFalse();
        assertThat(outbound).isNotInstanceOf(Serializable.class);
        assertThatThrownBy(() -> outbound.commit(new PlainXid("g", "1"), false))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_NOTA);
    }

    @Test
    void otherServersGetTheResourceItself() {
        NamedResources names = new NamedResources(ClassLoader.getPlatformClassLoader(), "store");

        assertThat(names.of(outbound)).isSameAs(outbound);
    }
}
