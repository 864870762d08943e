package dev.parley.benchmarks.workload;

/**
 * The result of a cell.
 *
 * @param value the figure, in the workload's unit
 * @param seconds the time on the clock
 * @param cpuMicros the CPU time of the JVM and its servers for each message
 * @param otherCores the CPU that other processes used meanwhile
 * @param compilerSeconds how long the JVM has spent compiling since it started
 */
public record Measurement(double value, double seconds, double cpuMicros, double otherCores, double compilerSeconds) {}
