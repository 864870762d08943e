package dev.parley.impl.queues;

import dev.parley.impl.store.Table;
import dev.parley.impl.store.rows.UsedKeyRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The idempotency keys whose window has not passed. Each is kept as a digest of the key and its scope. */
public final class UsedKeys {

    public static final int USE_BYTES = 150;

    /** The first send under a key. */
    public static final class Use extends RankedHeap.Node {

        public final UUID digest;
        public final @Nullable UUID delayId;

        /** The key of its row, or 0 until its transaction commits. */
        private long key;

        private long expiresAt = Long.MAX_VALUE;

        public Use(UUID digest, @Nullable UUID delayId) {
            this.digest = digest;
            this.delayId = delayId;
        }

        public static Use of(UsedKeyRow row) {
            return new Use(Guids.toUuid(row.getDigest()), row.hasDelayId() ? Guids.toUuid(row.getDelayId()) : null);
        }

        public UsedKeyRow.Builder toRow() {
            UsedKeyRow.Builder row = UsedKeyRow.newBuilder().setDigest(Guids.of(digest));
            return delayId == null ? row : row.setDelayId(Guids.of(delayId));
        }
    }

    private final Journal journal;
    private final Alarms alarms;
    private final Map<UUID, Use> uses = new HashMap<>();
    private final RankedHeap<Use> byExpiry = new RankedHeap<>();
    private final Alarms.Alarm alarm = new Alarms.Alarm(() -> delete(Objects.requireNonNull(byExpiry.first())));

    UsedKeys(Journal journal, Alarms alarms) {
        this.journal = journal;
        this.alarms = alarms;
    }

    public long heapBytes() {
        return (long) uses.size() * USE_BYTES;
    }

    /** Finds one that has not committed too. */
    public @Nullable Use find(UUID digest) {
        Use use = uses.get(digest);
        return use != null && use.expiresAt > alarms.now() ? use : null;
    }

    /** Makes it known in memory alone, in place of one whose window has passed. */
    public void provision(Use use) {
        Optional.ofNullable(uses.get(use.digest)).ifPresent(this::delete);
        uses.put(use.digest, use);
    }

    public void store(Use use, long expiresAt) {
        long key = journal.nextId(Journal.Counter.USED_KEY);
        journal.put(Table.USED_KEYS, key, use.toRow().setExpiresAt(expiresAt).build());
        apply(use, key, expiresAt);
    }

    public void delete(Use use) {
        uses.remove(use.digest, use);
        if (use.key != 0) {
            journal.delete(Table.USED_KEYS, use.key);
            use.leaveHeap();
            setAlarm();
        }
    }

    void load(long key, UsedKeyRow row) {
        Use use = Use.of(row);
        uses.put(use.digest, use);
        apply(use, key, row.getExpiresAt());
    }

    private void apply(Use use, long key, long expiresAt) {
        use.key = key;
        use.expiresAt = expiresAt;
        byExpiry.place(use, expiresAt);
        setAlarm();
    }

    private void setAlarm() {
        if (byExpiry.size() == 0) {
            alarm.cancel();
        } else {
            alarms.set(alarm, byExpiry.firstRank());
        }
    }
}
