package dev.parley.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatTest {
    @Test
    void quotedTextCannotEndItsQuotesOrItsLine() {
        assertThat(Format.quoted("a\"\\\r\n\033[2J\205" + (char) 0x2028 + (char) 0x202e + "$1é"))
                .isEqualTo("\"a\\\"\\\\\\u000d\\u000a\\u001b[2J\\u0085\\u2028\\u202e$1é\"");
    }

    @Test
    void sizesAndDurationsTakeTheirLargestUnits() {
        assertThat(Stream.of(1L, 1023L, 1536L, 64L << 20, 1L << 50).map(Format::bytes))
                .containsExactly("1 byte", "1,023 bytes", "1.5 KiB", "64 MiB", "1,024 TiB");
        assertThat(Stream.of(0, 61, 3660, 90_000).map(Duration::ofSeconds).map(Format::duration))
                .containsExactly("0 s", "1 min 1 s", "1 h 1 min", "1 d 1 h");
    }

    @Test
    void aTimeWithinASecondEitherWayIsNow() {
        assertThat(Stream.of(-2000, -900, 900, 2000)
                        .map(millis -> Format.relative(Instant.ofEpochMilli(millis), Instant.EPOCH)))
                .containsExactly("2 s ago", "now", "now", "in 2 s");
    }

    @Test
    void aFirstLineIsNotCutInsideACharacter() {
        assertThat(Format.firstLine("\n a😀b\nc", 2)).isEqualTo("a😀…");
    }
}
