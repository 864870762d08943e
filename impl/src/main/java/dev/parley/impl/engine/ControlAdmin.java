package dev.parley.impl.engine;

import dev.parley.admin.Controls;
import java.util.function.Supplier;

/** Carries out an operator's actions on the present engine. */
record ControlAdmin(Supplier<Engine> engines) implements Controls {}
