package dev.parley.cli.micro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleUsersTest {
    @TempDir
    Path directory;

    @Test
    void eachUserJoinsTheGroupOfItsRole() throws Exception {
        List<List<String>> commands = read("watcher = viewer, a,b,c,d,e\nadmin = operator, ${ENV=SECRET}")
                .commands(directory);

        assertThat(commands)
                .extracting(command -> command.get(3) + " " + command.get(1))
                .containsExactly("admin --groups=parley-operator", "watcher --groups=parley-viewer");
        assertThat(directory.resolve("password-0")).content().contains("=from-outside");
        assertThat(directory.resolve("password-1")).content().contains("=a,b,c,d,e");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | names no user
            admin = root, hunter2hunter2   | has a line that is not
            hunter2hunter2                 | has a line that is not
            --admin = viewer, hunter2hunter2 | has a line that is not
            admin = operator, hunter2      | fewer than 8 characters
            admin = operator, hunter2 again | with a space
            admin = operator, ${ENV=UNSET} | needs the environment variable UNSET
            """)
    void aMistakeIsNamedWithoutThePassword(String text, String message) {
        assertThatThrownBy(() -> read(text)).hasMessageContaining(message).hasMessageNotContaining("hunter2");
    }

    private ConsoleUsers read(String text) throws IOException, LaunchException {
        return ConsoleUsers.read(
                Files.writeString(directory.resolve("users.properties"), text), Map.of("SECRET", "from-outside"));
    }
}
