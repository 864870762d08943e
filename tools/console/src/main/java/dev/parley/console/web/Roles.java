package dev.parley.console.web;

import jakarta.servlet.http.HttpServletRequest;

/** The two roles of {@code web.xml}. An operator is a viewer too. */
public final class Roles {
    private Roles() {}

    /** The servlets ask this besides the container, because Liberty ignores constraints without its security feature. */
    public static boolean isViewer(HttpServletRequest request) {
        return has(request, "parley-viewer") || isOperator(request);
    }

    public static boolean isOperator(HttpServletRequest request) {
        return has(request, "parley-operator");
    }

    private static boolean has(HttpServletRequest request, String role) {
        return request.getUserPrincipal() != null && request.isUserInRole(role);
    }
}
