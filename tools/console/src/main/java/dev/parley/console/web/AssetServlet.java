package dev.parley.console.web;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serial;
import java.util.Map;
import java.util.Objects;

/** Serves the style sheet, the script and the icon. */
public final class AssetServlet extends HttpServlet {
    @Serial
    private static final long serialVersionUID = 1;

    private static final Map<String, String> TYPES =
            Map.of("/console.css", "text/css", "/console.js", "text/javascript", "/icon.svg", "image/svg+xml");

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = Objects.toString(request.getPathInfo(), "");
        if (!TYPES.containsKey(path)) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        response.setContentType(TYPES.get(path) + ";charset=UTF-8");
        response.setHeader("Cache-Control", "max-age=300");
        try (InputStream asset = Objects.requireNonNull(AssetServlet.class.getResourceAsStream(path.substring(1)))) {
            asset.transferTo(response.getOutputStream());
        }
    }
}
