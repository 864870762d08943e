package dev.parley.impl;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Silences the broker's log for tests in which dead letters and failures are the rule. */
public final class QuietBroker implements BeforeAllCallback, AfterAllCallback {
    private final Logger log = Logger.getLogger("dev.parley.impl");
    private Level before;

    @Override
    public void beforeAll(ExtensionContext context) {
        before = log.getLevel();
        log.setLevel(Level.OFF);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        log.setLevel(before);
    }
}
