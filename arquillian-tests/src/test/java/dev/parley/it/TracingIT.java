package dev.parley.it;

import static dev.parley.it.inside.Checks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.demo.Http;
import dev.parley.it.harness.SharedServer;
import dev.parley.it.harness.Wars;
import dev.parley.it.inside.TracedResource;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.Test;

/** With the server's own OpenTelemetry, through MicroProfile Telemetry. */
class TracingIT {
    private static final String TELEMETRY = """
            otel.sdk.disabled=false
            otel.traces.exporter=none
            otel.metrics.exporter=none
            otel.logs.exporter=none
            """;

    @Test
    void aRequestsTraceReachesTheBeanAndTheBeanThatTakesItsReply() throws Exception {
        SharedServer shared = SharedServer.get();
        shared.deploy(
                Wars.of("traced", Wars.service("Traced", 1) + Wars.service("TracedReplies", 1), TracedResource.class)
                        .addAsResource(new StringAsset(TELEMETRY), "META-INF/microprofile-config.properties"));
        try {
            Http application = new Http(shared.url().resolve("traced/"));
            String request = application.post("spans", "text/plain", "").body();
            assertThat(request).matches("\\p{XDigit}{32}").isNotEqualTo("0".repeat(32));

            eventually(() -> assertThat(application.get("spans").lines())
                    .containsExactly("bean " + request, "child " + request, "reply is under the child: true"));
        } finally {
            shared.undeploy("traced");
        }
    }
}
