package dev.parley.impl.simulation;

import dev.parley.MessageKind;
import dev.parley.admin.QueuedMessage;

/**
 * A message in the model.
 *
 * @param id tells it from every other message that has reached the same side
 * @param arrival when it arrived; the order of rows with the same value is the broker's to choose
 * @param body its text, after its header and a bar if it has one; or the code of an Error
 */
record Row(QueuedMessage.Status status, long id, long arrival, long sequence, String type, String body) {
    static Row unsent(long sequence, String type, String body) {
        return new Row(QueuedMessage.Status.READY, 0, 0, sequence, type, body);
    }

    static Row error(int code) {
        return unsent(-1, MessageKind.ERROR_TYPE, Integer.toString(code));
    }

    Row as(QueuedMessage.Status newStatus) {
        return new Row(newStatus, id, arrival, sequence, type, body);
    }

    MessageKind kind() {
        return MessageKind.ofType(type);
    }

    boolean isReady() {
        return status == QueuedMessage.Status.READY;
    }
}
