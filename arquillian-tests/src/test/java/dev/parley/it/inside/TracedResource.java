package dev.parley.it.inside;

import dev.parley.BrokerConnection;
import dev.parley.ConversationListener;
import dev.parley.Dialog;
import dev.parley.Message;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sends within a request's span, and tells what its two beans saw. */
@Path("spans")
public class TracedResource {
    private static final List<String> SEEN = new CopyOnWriteArrayList<>();

    /** Serves the resource. */
    @ApplicationPath("/")
    public static class Routes extends Application {}

    @POST
    public String send() {
        try (BrokerConnection broker = Client.parley().connect()) {
            broker.beginDialog(Dialog.from("TracedReplies").to("Traced")).send(Dialog.DEFAULT, "request");
        }
        return Span.current().getSpanContext().getTraceId();
    }

    @GET
    public String seen() {
        return String.join("\n", SEEN);
    }

    @MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "Traced"))
    public static class Target implements ConversationListener {
        @Inject
        Tracer tracer;

        @Override
        public void onMessage(Message message) {
            SEEN.add("bean " + Span.current().getSpanContext().getTraceId());
            Span span = tracer.spanBuilder("bill").startSpan();
            Context.current()
                    .with(span)
                    .wrap(() -> {
                        SEEN.add("child " + span.getSpanContext().getTraceId());
                        message.conversation()
                                .send(Dialog.DEFAULT, span.getSpanContext().getSpanId())
                                .end();
                    })
                    .run();
            span.end();
        }
    }

    @MessageDriven(
            activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "TracedReplies"))
    public static class Initiator implements ConversationListener {
        @Override
        public void onMessage(Message reply) {
            SEEN.add("reply is under the child: "
                    + Span.current().getSpanContext().getSpanId().equals(reply.text()));
        }
    }
}
