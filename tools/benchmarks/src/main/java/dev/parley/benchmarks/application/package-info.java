/** The application inside Payara Micro: message-driven beans, and a driver that measures them. */
@NullMarked
package dev.parley.benchmarks.application;

import org.jspecify.annotations.NullMarked;
