package dev.parley.benchmarks;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonParseException;
import dev.parley.benchmarks.study.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Puts results into the manual, so that nobody types a figure. */
@Command(name = "page", description = "Writes the JSON of runs into the manual's page, as tables and a chart.")
final class PageCommand implements Callable<Integer> {
    private static final String COMPARISON = "comparison";
    private static final Gson GSON = new Gson();

    @Option(names = "--page", paramLabel = "FILE", description = "The page. The chart goes beside it.")
    private Path page = Path.of("docs", "benchmarks.md");

    @Parameters(
            arity = "1..*",
            paramLabel = "JSON",
            description =
                    "Runs of the comparison, where a later file's row replaces an earlier one's; or of a mode, in a file named after it.")
    private List<Path> files = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        String text = Files.readString(page);
        Map<String, Comparison> rows = new LinkedHashMap<>();
        for (Path file : files) {
            try {
                JsonArray json = GSON.fromJson(Files.readString(file), JsonArray.class);
                if (json == null || json.isEmpty() || !json.get(0).isJsonObject()) {
                    throw new IOException(file + " holds no results");
                }
                if (json.get(0).getAsJsonObject().has("failures")) {
                    for (Comparison row : GSON.fromJson(json, Comparison[].class)) {
                        rows.put(row.workload() + " " + row.threads(), row);
                    }
                } else if (json.get(0).getAsJsonObject().has("value")) {
                    String mode = FilenameUtils.getBaseName(file.toString());
                    text = replace(text, mode, Tables.figures(List.of(GSON.fromJson(json, Figure[].class))));
                } else {
                    throw new IOException(file + " holds no results");
                }
            } catch (JsonParseException e) {
                throw new IOException(file + " is not the JSON of a run: " + e.getMessage(), e);
            }
        }
        if (!rows.isEmpty()) {
            List<Comparison> table = List.copyOf(rows.values());
            String chart = FilenameUtils.getBaseName(page.toString()) + ".svg";
            text = replace(
                    text, COMPARISON, "![Each row's ratio and target](" + chart + ")\n\n" + Tables.comparisons(table));
            Files.writeString(page.resolveSibling(chart), Chart.of(table));
        }
        Files.writeString(page, text);
        return 0;
    }

    private String replace(String text, String section, String content) throws IOException {
        String opening = "<!-- " + section + " -->";
        String closing = "<!-- /" + section + " -->";
        int start = text.indexOf(opening);
        int end = text.indexOf(closing, start);
        if (start < 0 || end < 0) {
            throw new IOException(page + " has no part between " + opening + " and " + closing);
        }
        return text.substring(0, start) + opening + "\n\n" + content + "\n" + text.substring(end);
    }
}
