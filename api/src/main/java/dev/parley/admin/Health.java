package dev.parley.admin;

import dev.parley.BrokerException;
import java.util.List;
import java.util.Optional;

/**
 * Whether an instance needs a person.
 *
 * @param state the verdict
 * @param reasons the warnings and errors behind it, worst first
 */
public record Health(State state, List<Finding> reasons) {
    /** The verdict. */
    public enum State {
        /** Nothing needs a person. */
        OK,
        /** The broker works, but some messages do not move or some work is refused. */
        WARNING,
        /** The broker does not answer. */
        DOWN
    }

    /** The health of a broker that refused a call, or could not be reached. */
    public static Health down(BrokerException failure) {
        return new Health(
                State.DOWN,
                List.of(new Finding(
                        Finding.Cause.UNAVAILABLE,
                        Finding.Severity.ERROR,
                        String.valueOf(failure.getMessage()),
                        "See the server's log. After a failure of its store, a broker loads again as soon as it can.",
                        List.of(),
                        Optional.empty())));
    }
}
