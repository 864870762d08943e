package dev.parley.impl.engine;

import dev.parley.admin.Monitoring;
import java.util.function.Supplier;

/** Reads the present engine's figures. */
record MonitoringAdmin(Supplier<Engine> engines) implements Monitoring {}
