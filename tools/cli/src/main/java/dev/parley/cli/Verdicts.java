package dev.parley.cli;

import dev.parley.admin.Finding;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Health as an exit code, and the health of a store that no server has open. */
final class Verdicts {
    static final Finding NO_SERVER = new Finding(
            Finding.Cause.UNAVAILABLE,
            Finding.Severity.ERROR,
            "No server has this store open, so nothing is delivered.",
            "Start the server.",
            List.of(),
            Optional.empty());

    private Verdicts() {}

    /** Without a server no queue has a bean, which would only repeat that. */
    static List<Finding> withoutServer(List<Finding> findings) {
        return Stream.concat(
                        Stream.of(NO_SERVER),
                        findings.stream().filter(finding -> finding.cause() != Finding.Cause.NO_BEAN))
                .toList();
    }

    static int exitCode(List<Finding> findings) {
        if (findings.stream().anyMatch(finding -> finding.cause() == Finding.Cause.UNAVAILABLE)) {
            return Main.NO_STORE;
        }
        return findings.stream().allMatch(finding -> finding.severity() == Finding.Severity.INFO) ? 0 : Main.UNHEALTHY;
    }
}
