package dev.parley.impl.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Body;
import dev.parley.ErrorNumbers;
import dev.parley.Send;
import dev.parley.admin.DeadLetter;
import dev.parley.admin.QueuedMessage;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code VALIDATION = WELL_FORMED_JSON}. */
class JsonValidationTest extends BrokerFixture {

    @BeforeEach
    void defineJson() {
        sql("""
                CREATE MESSAGE TYPE Json VALIDATION = WELL_FORMED_JSON;
                CREATE CONTRACT Rest (Json SENT BY ANY);
                ALTER SERVICE billing (ADD CONTRACT Rest)""");
    }

    @Test
    void anyOneValuePasses() {
        List<Body> bodies = List.of(
                Body.of("{\"a\": [1, -2.5e3, true, null, \"\\u00e9\"], \"a\": {}}\n"),
                Body.of("\"text\""),
                Body.of("1" + "0".repeat(5_000)),
                Body.of("{\"" + "n".repeat(100_000) + "\": 0}"),
                Body.of("[".repeat(1_000) + "]".repeat(1_000)),
                Body.of("\uFEFF[\"é\"]".getBytes(StandardCharsets.UTF_8)),
                Body.wrap("[\"é\"]".getBytes(StandardCharsets.UTF_16LE), StandardCharsets.UTF_16LE),
                Body.EMPTY);

        bodies.forEach(this::sendJson);

        assertThat(rows(BILLING)).extracting(QueuedMessage::body).isEqualTo(bodies);
    }

    @Test
    void utf16PassesAsWindowsAndSqlServerWriteIt() {
        for (Charset charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            Stream.of("\uFEFF[\"é\"]", "\"語\"", "1", "\uFEFF[1,]")
                    .forEach(text -> sendJson(Body.of(text.getBytes(charset))));
        }
        assertThat(queued(BILLING)).hasSize(6).filteredOn("[\"é\"]"::equals).hasSize(2);
        assertThat(dead()).containsExactly("[1,]", "[1,]");
    }

    @Test
    void anythingElseBecomesADeadLetter() {
        List<Body> bodies = new ArrayList<>(Stream.of(
                        " ",
                        "{",
                        "[1,]",
                        "{'a': 1}",
                        "{a: 1}",
                        "1 2",
                        "{} x",
                        "01",
                        "NaN",
                        "\"open",
                        "[\"a\nb\"]",
                        "[\"\\x\"]",
                        "// note\n1",
                        "<a/>",
                        "[".repeat(1_001) + "]".repeat(1_001))
                .map(Body::of)
                .toList());
        bodies.add(Body.of(new byte[] {'"', (byte) 0xC0, (byte) 0xAF, '"'}));

        bodies.forEach(this::sendJson);

        assertThat(deadLetters()).extracting(DeadLetter::body).isEqualTo(bodies);
        assertThat(deadLetters()).allMatch(letter -> letter.reason().contains("failed JSON validation"));
    }

    @Test
    void aBadBodyFailsItsDialogEvenIfTheRuleCameWhileItWasHeld() {
        sql("ALTER MESSAGE TYPE Json VALIDATION = WELL_FORMED_XML");
        turnOff(BILLING);
        broker.beginDialog(DIALOG.onContract("Rest")).send("Json", "<a/>");

        sql("ALTER MESSAGE TYPE Json VALIDATION = WELL_FORMED_JSON");
        turnOn(BILLING);

        assertThat(queued(SHOP)).containsExactly("Error -" + ErrorNumbers.INVALID_JSON);
        assertThat(dead()).containsExactly("<a/>");
    }

    private void sendJson(Body body) {
        broker.sendOneWay(DIALOG.onContract("Rest"), Send.of("Json", body));
    }
}
