package dev.parley.impl.dialogs;

import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.catalog.RemoteServiceBinding;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A REMOTE SERVICE BINDING names the one identity that may answer for a far service, or speak in its name. */
public final class Bindings {
    private Bindings() {}

    /** In lower case, or null if any identity may. */
    public static @Nullable String identityFor(Lookup lookup, int databaseId, String farService) {
        for (RemoteServiceBinding binding : lookup.catalog().all(RemoteServiceBinding.class)) {
            if (binding.databaseId() == databaseId && binding.service().equals(farService)) {
                return binding.user().toLowerCase(Locale.ROOT);
            }
        }
        return null;
    }
}
