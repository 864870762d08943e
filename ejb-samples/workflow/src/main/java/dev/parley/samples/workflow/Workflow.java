package dev.parley.samples.workflow;

import dev.parley.Body;
import dev.parley.BrokerConnection;
import dev.parley.Conversation;
import dev.parley.ConversationListener;
import dev.parley.ConversationState;
import dev.parley.Dialog;
import dev.parley.Message;
import dev.parley.Parley;
import dev.parley.Send;
import dev.parley.samples.workflow.Order.Status;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Payment, then shipping. All of an order's dialogs share the group of its key, so its events come one at a time, and its
 * state commits with each. The workflow needs no table and no lock of its own.
 */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "WorkflowQueue"))
public class Workflow implements ConversationListener {
    static final String SERVICE = "//workflow/Orders";
    static final Dialog ORDERING = Dialog.from(SERVICE).to(SERVICE).onContract("//workflow/Ordering");
    static final Duration MEMORY = Duration.ofDays(30);

    @Resource(lookup = "eis/parley")
    Parley parley;

    @Override
    public void onMessage(Message message) {
        switch (message.type()) {
            case "//workflow/Place" -> begin(Status.PAYING, "//workflow/Payment", Order.parse(message.text()), message);
            case "//workflow/Done" ->
                awaiting(message).ifPresent(order -> {
                    if (order.status() == Status.PAYING) {
                        begin(Status.SHIPPING, "//workflow/Shipping", order, message);
                    } else {
                        finish(Status.SHIPPED, order, message, Conversation::end);
                    }
                });
            case "//workflow/Forget" -> message.groupState().clear();
            default -> throw new IllegalArgumentException(message.type());
        }
    }

    @Override
    public void onError(Message refusal) {
        refusal.conversation().end();
        awaiting(refusal).ifPresent(order -> finish(Status.REFUSED, order, refusal, Workflow::undo));
    }

    @Override
    public void onTimer(Message timer) {
        awaiting(timer).ifPresent(order -> finish(Status.TIMED_OUT, order, timer, Workflow::undo));
    }

    /** Empty for the timer of a step that is done, and for an answer that comes too late. */
    private static Optional<Order> awaiting(Message event) {
        return event.groupState()
                .text()
                .map(Order::parse)
                .filter(order -> order.awaits(event.conversation().handle()));
    }

    private void begin(Status step, String partner, Order order, Message event) {
        try (BrokerConnection broker = parley.connect()) {
            Conversation dialog = broker.beginDialog(Dialog.from(SERVICE)
                    .to(partner)
                    .onContract("//workflow/Step")
                    .inGroup(event.group()));
            dialog.send("//workflow/Do", order.toJson()).startTimer(Duration.ofSeconds(order.waitSeconds()));
            event.groupState().set(order.at(step, dialog.handle()).toJson());
        }
    }

    private void finish(Status outcome, Order order, Message event, Consumer<Conversation> settle) {
        try (BrokerConnection broker = parley.connect()) {
            order.dialogs().stream().map(broker::conversation).forEach(settle);
            event.groupState().set(order.endedAs(outcome).toJson());
            broker.sendOneWay(
                    ORDERING,
                    Send.of("//workflow/Forget", Body.EMPTY).withKey(order.id()).after(MEMORY));
        }
    }

    /** An Undo follows its Do on the same dialog, so it also takes back work that a slow partner has yet to do. */
    private static void undo(Conversation step) {
        if (step.state() == ConversationState.CONVERSING) {
            step.send("//workflow/Undo", Body.EMPTY);
        }
    }
}
