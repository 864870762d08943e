package dev.parley.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.TerminalBuilder.SystemOutput;

/** The terminal that a person may be sitting at. {@code System.console()} does not tell on every JDK. */
final class Tty {
    private Tty() {}

    static boolean shows(SystemOutput stream) {
        return with(stream, terminal -> true).isPresent();
    }

    /** Empty if there is no terminal. */
    static Optional<String> ask(String question) {
        return with(SystemOutput.SysErrOrSysOut, terminal -> {
            terminal.writer().print(question);
            terminal.flush();
            try {
                return Objects.requireNonNullElse(new BufferedReader(terminal.reader(), 1).readLine(), "");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static <T> Optional<T> with(SystemOutput stream, Function<Terminal, T> use) {
        try (Terminal terminal = TerminalBuilder.builder()
                .dumb(true)
                .nativeSignals(false)
                .graphemeCluster(false)
                .systemOutput(stream)
                .build()) {
            return terminal.getType().startsWith(Terminal.TYPE_DUMB)
                    ? Optional.empty()
                    : Optional.of(use.apply(terminal));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
