package dev.parley.impl.broker;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import java.io.Serial;

/** Thrown by {@link PromptWork} in place of a wait. */
public final class MustWait extends BrokerException {
    @Serial
    private static final long serialVersionUID = 1;

    public MustWait() {
        super(ErrorNumbers.LOCK_TIMEOUT, "The call has to wait, and so needs a thread of its own.");
    }

    /** It is always caught, and may be frequent. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
