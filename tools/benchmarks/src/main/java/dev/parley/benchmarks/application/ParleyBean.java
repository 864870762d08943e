package dev.parley.benchmarks.application;

import dev.parley.ConversationListener;
import dev.parley.Message;

/** Takes one message in each transaction. */
public class ParleyBean implements ConversationListener {
    @Override
    public void onMessage(Message message) {
        Deliveries deliveries = Deliveries.current();
        byte[] body = message.bytes();
        deliveries.takeOne(body);
        if (deliveries.wantReplies()) {
            message.conversation().send(message.type(), body);
        }
    }
}
