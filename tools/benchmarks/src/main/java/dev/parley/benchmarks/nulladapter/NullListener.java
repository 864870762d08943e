package dev.parley.benchmarks.nulladapter;

import java.util.List;

/** The null adapter's listener interface. */
public interface NullListener {
    void onBodies(List<byte[]> bodies);
}
