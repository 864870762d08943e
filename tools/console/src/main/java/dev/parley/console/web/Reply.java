package dev.parley.console.web;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;

/** The answer to a request. */
@FunctionalInterface
public interface Reply {
    void send(Visit visit, HttpServletResponse response) throws IOException;

    /** Sends the browser on to a path in the console. */
    static Reply redirect(String path) {
        return (visit, response) -> {
            response.setStatus(HttpServletResponse.SC_SEE_OTHER);
            response.setHeader("Location", visit.url(path));
        };
    }

    /** Bytes to be saved, which a browser never shows as a page. */
    static Reply download(String fileName, InputStream bytes) {
        return (visit, response) -> {
            response.setContentType("application/octet-stream");
            response.setHeader("Content-Disposition", "attachment; filename=\"" + fileName + "\"");
            bytes.transferTo(response.getOutputStream());
        };
    }
}
