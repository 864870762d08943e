package dev.parley.benchmarks.workload;

/**
 * The messages of a cell.
 *
 * @param bodyBytes the size of each body
 * @param content what a body holds, and so how it is validated
 * @param shape how messages relate to dialogs
 * @param dialogs the number of lasting dialogs, of keys, or of a peer's message groups
 * @param queue where requests go
 */
public record Traffic(int bodyBytes, Content content, Shape shape, int dialogs, String queue) {
    public static final String REQUESTS = "Requests";
    public static final String REPLIES = "Replies";

    public enum Content {
        RANDOM,
        WELL_FORMED_XML,
        VALID_XML
    }

    public enum Shape {
        /** Dialogs that stay open. A peer has a message group for each. */
        LASTING,
        /** Dialogs that stay open, spread over all ten priorities. */
        MIXED_PRIORITIES,
        /** A dialog for each message, which the sender ends at once. */
        DIALOG_EACH,
        /** Parley's one-way send. */
        ONE_WAY,
        /** One-way sends, with a key in place of each lasting dialog. */
        KEYED,
        /** A dialog for each request, which ends with the reply. A peer needs no group for that. */
        REQUEST_REPLY;

        public boolean lasting() {
            return this == LASTING || this == MIXED_PRIORITIES;
        }

        /** Whether a stream has many messages, which must stay in order. */
        public boolean ordered() {
            return lasting() || this == KEYED;
        }

        public boolean oneWay() {
            return this == ONE_WAY || this == KEYED;
        }
    }

    public static Traffic standard(int bodyBytes) {
        return new Traffic(bodyBytes, Content.RANDOM, Shape.LASTING, 1_000, REQUESTS);
    }

    public Traffic with(Content other) {
        return new Traffic(bodyBytes, other, shape, dialogs, queue);
    }

    public Traffic with(Shape other) {
        return new Traffic(bodyBytes, content, other, dialogs, queue);
    }

    public Traffic onDialogs(int count) {
        return new Traffic(bodyBytes, content, shape, count, queue);
    }

    public Traffic onQueue(String other) {
        return new Traffic(bodyBytes, content, shape, dialogs, other);
    }
}
