package dev.parley.impl.cluster;

import com.google.protobuf.ByteString;
import javax.transaction.xa.Xid;

/** An xid as a value, since managers' own need not be equal when they name one branch. */
record BranchKey(int format, ByteString global, ByteString qualifier) {
    static BranchKey of(Xid xid) {
        return new BranchKey(
                xid.getFormatId(),
                ByteString.copyFrom(xid.getGlobalTransactionId()),
                ByteString.copyFrom(xid.getBranchQualifier()));
    }
}
