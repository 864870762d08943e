package dev.parley.impl.store.log;

import dev.parley.impl.store.common.Health;
import java.io.IOException;
import java.io.Serial;

/** Stored bytes are not what was written, or are gone. */
final class Damage extends IOException implements Health.Explained {

    @Serial
    private static final long serialVersionUID = 1;

    private Damage(String message) {
        super(message);
    }

    static Damage at(String file, long offset) {
        return new Damage(file + " is damaged at offset " + offset);
    }

    static Damage missing(String what) {
        return new Damage(what + " is missing");
    }
}
