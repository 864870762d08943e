package dev.parley.impl.transmission;

import dev.parley.impl.dialogs.Answers;
import dev.parley.impl.dialogs.BodyValidator;
import dev.parley.impl.dialogs.Courier;
import dev.parley.impl.dialogs.Incoming;
import dev.parley.impl.queues.EngineLock;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.routing.Lines;
import dev.parley.impl.transactions.Quota;
import java.util.UUID;

/** What every connection works with. */
public record Parts(
        UUID instance,
        EngineLock lock,
        Ledger ledger,
        Lines lines,
        Courier courier,
        Incoming incoming,
        Answers answers,
        BodyValidator validator,
        Quota quota,
        int maxBodyBytes) {}
