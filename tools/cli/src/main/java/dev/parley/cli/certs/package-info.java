/** {@code parley certs}: a certificate authority in a folder. */
@NullMarked
package dev.parley.cli.certs;

import org.jspecify.annotations.NullMarked;
