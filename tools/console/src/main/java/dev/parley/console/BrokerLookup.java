package dev.parley.console;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.Parley;
import dev.parley.admin.Administration;
import dev.parley.console.web.Problem;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Finds the broker anew for each request, so that the console may start before it and outlast its restarts. */
final class BrokerLookup {
    private static final String SETTING = "parley.console.factory";

    private BrokerLookup() {}

    @SuppressWarnings("BanJNDI") // The name is the server's setting, and never comes from a request.
    static Administration find(ServletContext context) {
        String name = System.getProperty(SETTING, context.getInitParameter(SETTING));
        try {
            if (InitialContext.doLookup(name) instanceof Parley parley) {
                return parley.administration();
            }
            throw Problem.brokerAway("'" + name + "' is not a connection factory of the adapter that the console"
                    + " started with. Check the system property " + SETTING + ", or deploy the console again.");
        } catch (NamingException e) {
            throw Problem.brokerAway("The server has no connection factory '" + name + "'. Check that parley.rar is"
                    + " deployed, or give the factory's JNDI name in the system property " + SETTING + ".");
        }
    }

    /** A refusal by the broker, as the user should see it. */
    static Problem explain(BrokerException e) {
        String message = String.valueOf(e.getMessage());
        return switch (e.number()) {
            case ErrorNumbers.UNAVAILABLE, ErrorNumbers.STORE_REFUSED -> Problem.brokerAway(message);
            case ErrorNumbers.UNKNOWN_OBJECT,
                    ErrorNumbers.UNKNOWN_DATABASE,
                    ErrorNumbers.UNKNOWN_HANDLE,
                    ErrorNumbers.UNKNOWN_ITEM -> Problem.notFound(message);
            case ErrorNumbers.OUTCOME_UNKNOWN ->
                new Problem(HttpServletResponse.SC_BAD_GATEWAY, "The outcome is not known", message);
            default ->
                new Problem(
                        HttpServletResponse.SC_CONFLICT, "The broker refused", message + " (error " + e.number() + ")");
        };
    }
}
