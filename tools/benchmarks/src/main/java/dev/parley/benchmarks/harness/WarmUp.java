package dev.parley.benchmarks.harness;

/**
 * Tells when a JVM is warm, from passes over all its trials. A rate can rest on a plateau while the compiler still has
 * a queue, so both have to be quiet.
 */
final class WarmUp {
    /** The first pass only finds the size of the cells, and the second gives a rate to compare with. */
    private static final int MIN_PASSES = 3;

    private static final double MAX_GAIN = 1.05;
    private static final double MAX_COMPILER_SHARE = 0.15;

    private int passes;
    private double bestSpeed;
    private double compilerSecondsSoFar;

    /**
     * Takes the next pass.
     *
     * @param speed the geometric mean of its figures, with higher as better
     * @param seconds how long it took
     * @param compilerSeconds how long the JVM has spent compiling since it started
     */
    boolean steadyAfter(double speed, double seconds, double compilerSeconds) {
        boolean steady = ++passes >= MIN_PASSES
                && speed <= bestSpeed * MAX_GAIN
                && compilerSeconds - compilerSecondsSoFar <= seconds * MAX_COMPILER_SHARE;
        bestSpeed = Math.max(bestSpeed, speed);
        compilerSecondsSoFar = compilerSeconds;
        return steady;
    }
}
