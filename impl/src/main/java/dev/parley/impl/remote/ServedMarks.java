package dev.parley.impl.remote;

import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.CommitMark;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One client's commit marks. Their ids come from its identity too, so no other identity can settle or forget them. */
final class ServedMarks {
    private final Broker broker;
    private final String client;
    private final Map<Integer, UUID> ids = new ConcurrentHashMap<>();

    ServedMarks(Broker broker, String client) {
        this.broker = broker;
        this.client = client;
    }

    CommitMark of(Calls.Mark mark) {
        return new CommitMark(idOf(mark.series()), mark.number());
    }

    void forget(int seriesCount) {
        for (int series = 0; series < seriesCount; series++) {
            broker.commitMarks().forget(idOf(series));
        }
    }

    private UUID idOf(int series) {
        if (series < 0 || series >= Holdings.MAX_TRANSACTIONS) {
            throw Refusals.overLimit(Holdings.MAX_TRANSACTIONS, "commits under way");
        }
        return ids.computeIfAbsent(
                series, unused -> UUID.nameUUIDFromBytes((series + " " + client).getBytes(StandardCharsets.UTF_8)));
    }
}
