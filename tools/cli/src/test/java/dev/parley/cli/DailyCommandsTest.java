package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.parley.Conversation;
import dev.parley.Dialog;
import dev.parley.admin.DialogEndpoint;
import dev.parley.admin.Totals;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class DailyCommandsTest extends OnARunningBroker {
    private static final String DRIVES_A_TERMINAL = "\033]0;title\007\u009b2J\u202e\r";

    @Test
    void statusGivesTheHealthAsItsExitCode() {
        send(DIALOG, "one", "two");
        advance(Duration.ofSeconds(5));
        Run healthy = parley("status");
        assertThat(healthy.code()).isZero();
        assertThat(healthy.out())
                .startsWith("Health: OK")
                .containsPattern("dbo.DepotQueue +2 +5 s +0.2 +0 ")
                .contains("2 sides: 2 CONVERSING", "Disk");

        parley("pause", "--queue", "DepotQueue");
        Run warned = parley("status", "--json");
        assertThat(warned.code()).isEqualTo(Main.UNHEALTHY);
        assertThat(warned.json().getAsJsonObject("health").toString()).contains("WARNING", "QUEUE_DISABLED");
        assertThat(parley("status", "--prometheus").out())
                .contains("parley_health_reasons{cause=\"queue_disabled\"} 1\n");

        stop();
        assertThat(parley("status").code()).isEqualTo(Main.NO_STORE);
        assertThat(parley("status").out()).contains("Health: DOWN", "dbo.DepotQueue");
        assertThat(run("status", "--json", "--data", folder.resolve("absent").toString())
                        .json()
                        .toString())
                .contains("DOWN", "There is no store");
    }

    @Test
    void watchingWritesALineEachTimeAndNeverTakesTheStore() {
        String[] twice = {"status", "--watch", "--json", "--count=2", "--interval=100ms"};
        assertThat(parley(twice).out().lines())
                .hasSize(2)
                .allSatisfy(line ->
                        assertThat(JsonParser.parseString(line).toString()).contains("DepotQueue"));
        stop();
        assertThat(parley(twice).out().lines())
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains("DOWN", "\"status\":null"));
    }

    @Test
    void browsingShowsPagesAConversationAndHeldMessagesAndTakesNothing() {
        Conversation order = send(DIALOG, "one", "two", "three");
        send(Dialog.from("shop").to("warehouse"), "stuck");

        String first = parley("browse", "DepotQueue", "--limit=2").out();
        assertThat(first).contains("one", "two").doesNotContain("three");
        assertThat(parley(
                                "browse",
                                "DepotQueue",
                                first.substring(first.indexOf("--after")).strip())
                        .out())
                .contains("three")
                .doesNotContain("two", "--after");
        assertThat(parley("browse", order.handle().toString()).out())
                .contains("Initiator 'shop'", "Target 'depot'", "3 arrived, 3 unread", "three");
        assertThat(parley("browse", "--transmission").out())
                .containsPattern("warehouse +1 +1 .*warehouse")
                .contains("stuck");
        assertThat(receive("DepotQueue")).containsExactly("one", "two", "three");
    }

    @Test
    void resumingOneSwitchTellsOfAnotherThatIsStillOff() {
        assertThat(parley("pause", "DepotQueue").out()).startsWith("Paused the listeners");
        assertThat(parley("pause", "DepotQueue", "--json").json().get("changed").getAsBoolean())
                .isFalse();
        parley("pause", "--queue", "DepotQueue");
        assertThat(parley("resume", "DepotQueue").out()).contains("Resumed", "still disabled");
    }

    @Test
    void aPoisonedMessageIsDiscardedByItsGroupAndComesBackFromTheDeadLetters() {
        DialogEndpoint side = target(send(DIALOG, "bad", "next"));
        fail(side.handle(), 5);
        assertThat(parley("poisoned").out()).contains(side.group().toString(), "5 times");

        assertThat(parley("discard", side.group().toString(), "--yes").out()).startsWith("Discarded 1 message.");
        assertThat(receive("DepotQueue")).containsExactly("next");
        String id = parley("dead-letters", "list", "--json")
                .json()
                .getAsJsonArray("rows")
                .get(0)
                .getAsJsonObject()
                .get("id")
                .getAsString();
        JsonObject shown = parley("dead-letters", "show", id, "--json").json();
        assertThat(List.of(shown.get("text").getAsString(), shown.get("base64").getAsString()))
                .containsExactly("bad", "YmFk");
        assertThat(parley("dead-letters", "resend", id, "99").code()).isEqualTo(Main.FAILED);
        assertThat(receive("DepotQueue")).isEmpty();
        assertThat(parley("dead-letters", "resend", id).code()).isZero();
        assertThat(receive("DepotQueue")).containsExactly("bad");
    }

    @Test
    void withoutATerminalOrYesNothingIsRemoved() {
        leak(2);
        broker.conversation(target(send(DIALOG, "unread")).handle()).end();
        UUID failing = target(send(DIALOG, "bad")).handle();
        fail(failing, 5);
        broker.begin();
        send(DIALOG, "open");
        Totals before = engine.views().totals();

        for (String command : List.of(
                "end-dialogs",
                "dead-letters delete --all",
                "dead-letters delete 1",
                "dead-letters resend --all",
                "discard " + failing,
                "unlock " + engine.monitoring().locks().get(0).id())) {
            Run run = parley(command.split(" "));
            assertThat(run.code()).as(command).isEqualTo(Main.FAILED);
            assertThat(run.err()).contains(" will ", "Add --yes");
        }
        assertThat(parley("end-dialogs", "--dry-run").out()).startsWith("3 idle sides");
        assertThat(engine.views().totals()).isEqualTo(before);
        broker.commit();

        assertThat(parley("end-dialogs", "--yes", "--json").json().toString())
                .isEqualTo("{\"matched\":3,\"done\":3,\"skipped\":0}");
        assertThat(parley("dead-letters", "delete", "--service=elsewhere").out())
                .startsWith("Deleted 0");
        assertThat(parley("dead-letters", "delete", "--service=depot", "-y").out())
                .startsWith("Deleted 1 dead letter.");
    }

    @Test
    void usersTextCannotDriveTheTerminalAndJsonKeepsItExact() {
        String service = "odd" + DRIVES_A_TERMINAL;
        send(Dialog.from("shop").to(service), DRIVES_A_TERMINAL);
        broker.conversation(target(send(DIALOG, DRIVES_A_TERMINAL)).handle()).end();
        Conversation order = send(DIALOG, DRIVES_A_TERMINAL);

        for (String command : List.of(
                "status",
                "diagnose",
                "browse DepotQueue",
                "browse --transmission",
                "browse " + order.handle(),
                "dead-letters show 1",
                "browse " + service)) {
            for (String format : List.of("", " --json")) {
                Run run = parley((command + format).split(" "));
                assertThat((run.out() + run.err()).replace(System.lineSeparator(), ""))
                        .as(command)
                        .contains("title")
                        .doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
            }
        }
        assertThat(parley("dead-letters", "show", "1", "--json")
                        .json()
                        .get("text")
                        .getAsString())
                .isEqualTo(DRIVES_A_TERMINAL);
    }

    @Test
    void mistakesInTheCommandLineAreExitCodeTwo() {
        for (String command : List.of(
                "pause",
                "pause a --queue=b",
                "retry",
                "retry 1-2-3-4-5",
                "browse",
                "browse DepotQueue --limit=0",
                "end-dialogs --older-than=7",
                "end-dialogs --state=XX",
                "end-dialogs --older-than=9999999999d",
                "dead-letters delete",
                "dead-letters delete 1 --all",
                "status --interval=0s",
                "diagnose a --queue=b")) {
            assertThat(parley(command.split(" ")).code()).as(command).isEqualTo(2);
        }
    }
}
