package dev.parley.benchmarks.contender;

import dev.parley.benchmarks.workload.SyncMarks;
import java.nio.ByteBuffer;
import java.util.UUID;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Drives an XAResource through both phases, as a transaction manager would, but with no log of its own. */
final class TwoPhase {
    private final XAResource resource;
    private final UUID client = UUID.randomUUID();
    private long transactions;
    private Xid xid = new BranchId(client, 0);

    TwoPhase(XAResource resource) {
        this.resource = resource;
    }

    void begin() throws XAException {
        xid = new BranchId(client, ++transactions);
        resource.start(xid, XAResource.TMNOFLAGS);
    }

    void commit() throws XAException {
        resource.end(xid, XAResource.TMSUCCESS);
        SyncMarks.asked();
        if (resource.prepare(xid) != XAResource.XA_OK) {
            throw new IllegalStateException("A branch that took a message voted read-only");
        }
        SyncMarks.answered();
        SyncMarks.asked();
        resource.commit(xid, false);
        SyncMarks.answered();
    }

    void rollback() throws XAException {
        resource.end(xid, XAResource.TMSUCCESS);
        resource.rollback(xid);
    }

    private record BranchId(UUID client, long number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(client.getMostSignificantBits())
                    .putLong(client.getLeastSignificantBits())
                    .putLong(number)
                    .array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
