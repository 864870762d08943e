package dev.parley.console.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.UUID;

/** The secret in each form that shows a POST to come from the console's own page. */
public final class FormToken {
    private FormToken() {}

    /** The token of the signed-in user. One that the session had before that user signed in is of no use. */
    static String of(HttpServletRequest request) {
        HttpSession session = request.getSession();
        if (session.getAttribute(key(request)) instanceof String token) {
            return token;
        }
        String token = UUID.randomUUID().toString();
        session.setAttribute(key(request), token);
        return token;
    }

    /** Refuses a POST that lacks the token, or that the browser says another origin made. */
    public static void check(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        HttpSession session = request.getSession(false);
        String given = request.getParameter("token");
        boolean genuine = (site == null || site.equals("same-origin"))
                && session != null
                && given != null
                && session.getAttribute(key(request)) instanceof String token
                && MessageDigest.isEqual(
                        token.getBytes(StandardCharsets.UTF_8), given.getBytes(StandardCharsets.UTF_8));
        if (!genuine) {
            throw new Problem(
                    HttpServletResponse.SC_FORBIDDEN,
                    "That request was refused",
                    "It came from another site, or from a page of an earlier sign-in. Nothing was changed.");
        }
    }

    private static String key(HttpServletRequest request) {
        return "token of " + request.getRemoteUser();
    }
}
